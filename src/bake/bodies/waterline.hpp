// Where a level meets the terrain.
#pragma once

#include "bake/bodies/segments.hpp"

namespace tarn {

/// In no order, and for all of the terrain's cells that meet `box`. Cells are split down to about `finest_m`.
std::vector<Segment> trace_waterline(const Terrain& terrain, double level_m, const Box& box, double finest_m);

} // namespace tarn
