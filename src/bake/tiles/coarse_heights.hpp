// Makes the world's height map.
#pragma once

#include "world/file/format.hpp"

#include <tarn/terrain.hpp>

namespace tarn {

/// Of the terrain around the index's sectors. It is empty if nothing there stands above the water.
HeightMap coarse_heights(const Terrain& terrain, const FileIndex& index);

} // namespace tarn
