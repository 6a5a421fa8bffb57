// Darkens wet ground.
#pragma once

#include "render/passes/normals/normals.hpp"

namespace tarn::render {

/// Finds what swash has done to the sand in view.
Ref add_wash(const Frame& frame, const Ref& materials, const ScreenTiles& tiles);

void add_banks(const Frame& frame, const Surface& surface, const Ref& hull_counts, const Ref& wash);

} // namespace tarn::render
