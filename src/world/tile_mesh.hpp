// A tile's still surface as triangles: quads of four cells, or of one where the level bends. It reaches a
// little under the banks, so that the terrain draws the shore, and meets its neighbours vertex for vertex.
#pragma once

#include "world/tile.hpp"

#include <functional>

namespace tarn {

inline constexpr int quad_cells = 4;

struct TileMesh {
    std::vector<MeshVertex> vertices{};
    std::vector<unsigned> indices{};
};

/// Says which dry texels it covers too. May be empty.
using Awash = std::function<bool(const Texel&)>;

[[nodiscard]] TileMesh mesh_tile(const Tile& tile, GridPlace place, double cell_m,
                                 const Awash& is_awash = {});
[[nodiscard]] std::vector<Triangle> even_tile_mesh(const Tile& tile, GridPlace place, double cell_m,
                                                   const Awash& is_awash = {});

} // namespace tarn
