#include "bake/surface_mesh.hpp"

#include "core/math.hpp"

#include <meshoptimizer.h>

namespace tarn {
namespace {

constexpr int quad_cells = 4;
constexpr int quads = tile_cells / quad_cells;
constexpr double skirt_cells = 1.5;
constexpr double tolerance_m = 0.002;

bool near_water(const Tile& tile, int quad_column, int quad_row, double cell_m) {
    for (int row = 0; row <= quad_cells; ++row) {
        for (int column = 0; column <= quad_cells; ++column) {
            if (tile.at(quad_column * quad_cells + column, quad_row * quad_cells + row).shore_m >
                -skirt_cells * cell_m) {
                return true;
            }
        }
    }
    return false;
}

} // namespace

void add_tile_mesh(const Tile& tile, GridPlace place, double cell_m, std::vector<Triangle>& mesh) {
    std::vector<unsigned> indices;
    for (int row = 0; row < quads; ++row) {
        for (int column = 0; column < quads; ++column) {
            if (near_water(tile, column, row, cell_m)) {
                const unsigned north = row * (quads + 1) + column;
                const unsigned south = north + quads + 1;
                indices.insert(indices.end(), {north, south, north + 1, north + 1, south, south + 1});
            }
        }
    }
    if (indices.empty()) {
        return;
    }
    std::vector<MeshVertex> vertices;
    std::vector<glm::vec3> positions;
    for (int row = 0; row <= tile_cells; row += quad_cells) {
        for (int column = 0; column <= tile_cells; column += quad_cells) {
            const float level_m = tile.at(column, row).level_m;
            vertices.push_back({place.column * tile_cells + column, place.row * tile_cells + row, level_m});
            positions.emplace_back(column * cell_m, level_m, row * cell_m);
        }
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
