// Darkens wet ground, and the film along a waterline that crosses the lens.
#pragma once

#include "render/passes/normals/normals.hpp"

namespace tarn::render {

void add_banks(const Frame& frame, const Surface& surface, const Ref& hull_counts);

} // namespace tarn::render
