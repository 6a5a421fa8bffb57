// Lists the tiles of the grid that have water in view.
#pragma once

#include "render/passes/displacement/displacement.hpp"

namespace tarn::render {

struct GridTiles {
    Ref vertices, list;
    Ref draw;   // arguments: an instance for each tile
    Ref groups; // or a group
};

constexpr int tile_index_count = square_vertices * tile_quads * tile_quads;

GridTiles add_tiles(const Frame& frame, const Grid& grid);

} // namespace tarn::render
