// The levels that the bake provides for, and the land that the sea then reaches.
#pragma once

#include "bake/bodies/sea_extent.hpp"

namespace tarn {

/// A stated range, made to hold 0. Equal ends count both ways.
Interval tide_range(Interval stated);

/// Sets the extent's tide, and marks the land that tide and swash can reach. A hollow that a stated tide
/// fills becomes sea. Where none is stated, the tide stops short of the first that is below the sea.
void add_tides(const Scene& scene, SeaExtent& extent);

} // namespace tarn
