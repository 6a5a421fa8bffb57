// The drops that splashes throw, and the spray of whitecaps, surf, rapids and the pools of falls.
#pragma once

#include "render/passes/normals/normals.hpp"

namespace tarn::render {

struct Spray {
    Ref splashes, puffs, each_puff;
    bool has_puffs = false;
};

/// Finds where each puff is.
Spray add_puffs(const Frame& frame, const Ref& materials, const Splashes& splashes);

void add_spray(const Frame& frame, const Surface& surface, const Spray& spray);

/// Draws it once more, as the share that it covers.
void mask_spray(const Frame& frame, const Surface& surface, const Spray& spray, const Targets& mask);

} // namespace tarn::render
