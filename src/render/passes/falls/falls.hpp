// Draws the falls that are in view, by one indirect call.
#pragma once

#include "render/passes/normals/normals.hpp"

namespace tarn::render {

struct Falls {
    Ref shown, arguments;
};

Falls add_falls(const Frame& frame, const Surface& surface);

/// Draws them once more, as the share that they cover.
void mask_falls(const Frame& frame, const Surface& surface, const Falls& falls, const Targets& mask);

} // namespace tarn::render
