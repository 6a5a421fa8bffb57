// Moves each vertex of the grid by the waves that its spacing can show, and by ripples and splashes.
#pragma once

#include "render/passes/displacement/grid_shared.glsl"
#include "render/passes/splashes/splashes.hpp"

namespace tarn::render {

struct Grid {
    Ref vertices, blocks;
};

Grid add_displacement(const Frame& frame, const Ref& materials, const Planes& planes,
                      const Splashes& splashes);

} // namespace tarn::render
