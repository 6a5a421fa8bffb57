// The grid on which waves are made, and the camera that lays it on the water.
#pragma once

#include "render/shaderlib/frame_shared.glsl"
#include <tarn/planner.hpp>

namespace tarn::render {

/// Its vertices: whole tiles, and one more row and column.
ivec2 grid_size_for(ivec2 pixels, Quality quality);

/// `bound_m` is how far the waves can move the surface.
void place_projector(const plan::ViewFrame& view, const Snapshot& world, float bound_m,
                     FrameConstants& frame);

} // namespace tarn::render
