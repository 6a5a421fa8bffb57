// Between a file's coordinate system and world space.
#pragma once

#include "io/raster.hpp"

#include <tarn/terrain.hpp>

#include <optional>

namespace tarn::io {

/// Leaves a raster that has a placement with its rows from north to south, its columns from west to east,
/// and in a system whose lengths are true. Resampling, where that takes it, is at `cell_m` if given, and
/// leaves voids in the corners. The frame's origin is the north-west corner. Errors hold only a message.
Result<MapFrame> align_to_north(Raster& raster, std::optional<double> cell_m, TerrainMemory memory);

/// Whether `align_to_north` would do more than turn the raster round.
bool needs_resampling(const Raster& raster);

/// `point` is easting and northing in `map.crs`.
inline Xz world_from_grid(const MapFrame& map, Xz point) {
    return {(point.x - map.easting) * map.metres_per_unit, (map.northing - point.z) * map.metres_per_unit};
}

} // namespace tarn::io
