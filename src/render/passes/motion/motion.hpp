// Writes motion vectors and the reactive mask, for a host that has those targets.
#pragma once

#include "render/passes/falls/falls.hpp"
#include "render/passes/spray/spray.hpp"

namespace tarn::render {

void add_motion(const Frame& frame, const Surface& surface, const Falls& falls, const Spray& spray);

} // namespace tarn::render
