// Draws the water that climbs the lens where the waterline crosses it.
#pragma once

#include "render/passes/normals/normals.hpp"

namespace tarn::render {

void add_meniscus(const Frame& frame, const Surface& surface, const Ref& lit);

} // namespace tarn::render
