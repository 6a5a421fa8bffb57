// Which samples are not ground though their file does not say so, and which voids are the sea.
#pragma once

#include "io/rasters/raster.hpp"

namespace tarn::io {

/// Makes voids of a few extreme values that lie far from all others, such as -999. Gives those values.
Result<std::vector<float>> void_markers(Raster& raster, bool has_sea);

/// Makes voids of the zeros round a model that was clipped, where the ground ends in a wall above them. Gives
/// their number. `metres_per_value` is the scale of its heights.
Result<std::size_t> void_zero_border(Raster& raster, double metres_per_value);

/// Sets the voids that are sea to its level, as other models have it. Gives their number. Unless the sea is
/// `certain`, it takes more to show it.
Result<std::size_t> flood_voids(Raster& raster, float level_m, bool certain);

/// Carries a flat sea on through the corners that resampling leaves, so that it still reaches the edge.
Result<void> flood_corners(Raster& raster, float level_m);

} // namespace tarn::io
