// The still surface in few triangles.
#pragma once

#include "world/tile.hpp"

namespace tarn {

/// Its edges meet those of its neighbours vertex for vertex.
void add_tile_mesh(const Tile& tile, GridPlace place, double cell_m, std::vector<Triangle>& mesh);

/// One level square in place of a tile, overlapping its neighbours so that no crack opens.
void add_open_water_mesh(GridPlace place, float level_m, std::vector<Triangle>& mesh);

} // namespace tarn
