// Between a file's coordinate system and world space.
#pragma once

#include "io/rasters/raster.hpp"

#include <tarn/terrain.hpp>

#include <optional>

namespace tarn::io {

/// Leaves a raster that has a placement in a system whose lengths and north are true. Resampling, where that
/// takes it, is at the keys' cell if they give one, and leaves voids in the corners. The frame's origin is
/// the north-west corner. Errors here hold only a message.
Result<MapFrame> align_to_north(Raster& raster, const TerrainFile& keys, std::vector<std::string>& doubts);

/// A raster in some system, with eastings in x and northings in z.
struct Footprint {
    Xz low{}, high{};
    Xz cell{};
    bool as_it_is = false; // the raster has that system, and is not rotated
};

Result<Footprint> footprint_of(const Raster& raster, const std::string& crs);

/// Replaces the raster by its values on `grid`, which has only a size, a placement and a system.
Result<void> resample_onto(GdalScope& gdal, Raster& raster, Raster grid, TerrainMemory memory);

/// `point` is easting and northing in `map.crs`.
inline Xz world_from_grid(const MapFrame& map, Xz point) {
    return {(point.x - map.easting) * map.metres_per_unit, (map.northing - point.z) * map.metres_per_unit};
}

} // namespace tarn::io
