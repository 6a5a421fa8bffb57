// Draws the specks that drift in the water around a wet lens.
#pragma once

#include "render/passes/caustics/caustics.hpp"
#include "render/passes/normals/normals.hpp"

namespace tarn::render {

void add_motes(const Frame& frame, const Surface& surface, const Caustics& caustics);

} // namespace tarn::render
