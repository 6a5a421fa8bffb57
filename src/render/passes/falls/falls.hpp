// Draws the falls that are in view: the rock that they wet, their mirror images, their water and their mist.
#pragma once

#include "render/passes/normals/normals.hpp"

namespace tarn::render {

struct Falls {
    Ref shown, arguments;
};

/// Lists those that show.
Falls add_falls_in_view(const Frame& frame);

void add_falls(const Frame& frame, const Surface& surface, const Falls& falls);

/// Draws their water and mist once more, as the share that they cover.
void mask_falls(const Frame& frame, const Surface& surface, const Falls& falls, const Targets& mask);

/// Writes the motion vectors of their sheets.
void move_falls(const Frame& frame, const Surface& surface, const Falls& falls, const Targets& motion);

} // namespace tarn::render
