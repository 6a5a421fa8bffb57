#include "bake/tiles/surface_mesh.hpp"

#include "world/tile_mesh.hpp"

#include <meshoptimizer.h>

#include <algorithm>

namespace tarn {

void add_tile_mesh(const Tile& tile, GridPlace place, double cell_m, std::vector<Triangle>& mesh) {
    constexpr double tolerance_m = 0.002;
    const auto [vertices, indices] = mesh_tile(tile, place, cell_m);
    if (indices.empty()) {
        return;
    }
    std::vector<glm::vec3> positions; // from the first vertex's level, where floats are finer
    positions.reserve(vertices.size());
    for (const MeshVertex& vertex : vertices) {
        positions.emplace_back((vertex.column - place.column * tile_cells) * cell_m,
                               vertex.level_m - vertices.front().level_m,
                               (vertex.row - place.row * tile_cells) * cell_m);
    }
    const float scale_m = meshopt_simplifyScale(&positions[0].x, positions.size(), sizeof(glm::vec3));
    std::vector<unsigned> kept(indices.size());
    kept.resize(meshopt_simplify(
        kept.data(), indices.data(), indices.size(), &positions[0].x, positions.size(), sizeof(glm::vec3), 0,
        static_cast<float>(tolerance_m) / scale_m, meshopt_SimplifyLockBorder, nullptr));
    for (std::size_t at = 0; at < kept.size(); at += 3) {
        mesh.push_back({vertices[kept[at]], vertices[kept[at + 1]], vertices[kept[at + 2]]});
    }
}

void add_open_water_mesh(GridPlace place, float level_m, std::vector<Triangle>& mesh) {
    const auto corner = [&](int column, int row) {
        constexpr int side = tile_cells + 2 * quad_cells;
        return MeshVertex{place.column * tile_cells - quad_cells + column * side,
                          place.row * tile_cells - quad_cells + row * side, level_m};
    };
    mesh.push_back({corner(0, 0), corner(0, 1), corner(1, 0)});
    mesh.push_back({corner(1, 0), corner(0, 1), corner(1, 1)});
}

} // namespace tarn
