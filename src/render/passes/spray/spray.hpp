// Draws the drops that splashes throw, and the spray of whitecaps and surf.
#pragma once

#include "render/passes/normals/normals.hpp"

namespace tarn::render {

void add_spray(const Frame& frame, const Surface& surface, const Splashes& splashes);

/// Draws them once more, as the share that they cover.
void mask_spray(const Frame& frame, const Surface& surface, const Splashes& splashes, const Targets& mask);

} // namespace tarn::render
