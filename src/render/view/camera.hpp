// A host's camera, checked and brought to the one form that the shaders know.
#pragma once

#include "core/math.hpp"
#include <tarn/planner.hpp>

namespace tarn::render {

/// The same picture, from a rotation without mirroring and a projection that looks down -z. That has exact
/// zeros, and a w of -z or of 1.
Result<plan::ViewFrame> with_usual_camera(const plan::ViewFrame& given);

glm::dvec3 camera_position(const Globals& globals);

/// The view-space tangents of the picture's edges: lowest xy, highest xy.
glm::vec4 view_window(const glm::mat4& projection);

/// A view's camera in one frame, which the next frame's motion vectors lead back to.
struct History {
    glm::dvec3 camera{};
    glm::mat4 clip_from_relative{1}; // without jitter, and with y down the image
    double time_s = 0;
};

History history_of(const plan::ViewFrame& frame, glm::ivec2 pixels, double time_s);

} // namespace tarn::render
