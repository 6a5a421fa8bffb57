#include "world/tile_mesh.hpp"

#include <algorithm>

namespace tarn {
namespace {

constexpr int quads = tile_cells / quad_cells;
constexpr double skirt_cells = 1.5;
constexpr double most_bend_m = 0.02; // within a quad

bool near_water(const Tile& tile, int quad_column, int quad_row, double cell_m, const Awash& is_awash) {
    for (int row = 0; row <= quad_cells; ++row) {
        for (int column = 0; column <= quad_cells; ++column) {
            const Texel& texel = tile.at(quad_column * quad_cells + column, quad_row * quad_cells + row);
            if (texel.shore_m > -skirt_cells * cell_m || (is_awash && is_awash(texel))) {
                return true;
            }
        }
    }
    return false;
}

/// Covers a tile with quads, and those that a plane does not fit, as at a fall, with cells.
class QuadMesher {
public:
    QuadMesher(const Tile& tile, GridPlace place, double cell_m, const Awash& is_awash)
        : tile_(tile), place_(place), cell_m_(cell_m) {
        for (int row = 0; row < quads; ++row) {
            for (int column = 0; column < quads; ++column) {
                if (near_water(tile, column, row, cell_m, is_awash)) {
                    add_quad(glm::ivec2(column, row) * quad_cells);
                }
            }
        }
    }

    void add_quad(glm::ivec2 corner) {
        constexpr glm::ivec2 east(1, 0);
        constexpr glm::ivec2 south(0, 1);
        // An edge is split by its own texels alone, so the quad or tile beyond it decides alike.
        const std::array split{is_uneven(corner, east), is_uneven(corner + south * quad_cells, east),
                               is_uneven(corner, south), is_uneven(corner + east * quad_cells, south)};
        bool has_bank = false;
        for (int at = 0; at < (quad_cells + 1) * (quad_cells + 1); ++at) {
            const Texel& texel = tile_.at(corner.x + at % (quad_cells + 1), corner.y + at / (quad_cells + 1));
            has_bank = has_bank || texel.bed_m > texel.level_m;
        }
        bool fine = std::ranges::count(split, true) > 0 || bends(corner + south * quad_cells, east - south);
        for (int line = 1; line < quad_cells; ++line) {
            fine = fine || bends(corner + south * line, east) || bends(corner + east * line, south);
        }
        const auto vertex = [&](int column, int row) {
            const auto to_corner = [](int at) { return at > quad_cells / 2 ? quad_cells : 0; };
            if (row % quad_cells == 0 && !split[row / quad_cells]) {
                column = to_corner(column);
            } else if (column % quad_cells == 0 && !split[2 + column / quad_cells]) {
                row = to_corner(row);
            }
            return corner + glm::ivec2(column, row);
        };
        const auto add = [&](std::array<glm::ivec2, 3> corners) {
            const bool hangs =
                has_bank && fine &&
                std::ranges::all_of(corners, [&](glm::ivec2 at) { return is_inland(at); }) &&
                std::ranges::any_of(corners, [&](glm::ivec2 at) { return is_behind_bank(at); });
            if (!hangs && corners[0] != corners[1] && corners[1] != corners[2] && corners[0] != corners[2]) {
                mesh.indices.insert(mesh.indices.end(),
                                    {index_of(corners[0]), index_of(corners[1]), index_of(corners[2])});
            }
        };
        const int step = fine ? 1 : quad_cells;
        for (int row = 0; row < quad_cells; row += step) {
            for (int column = 0; column < quad_cells; column += step) {
                add({vertex(column, row), vertex(column, row + step), vertex(column + step, row)});
                add({vertex(column + step, row), vertex(column, row + step),
                     vertex(column + step, row + step)});
            }
        }
    }

    TileMesh mesh;

private:
    [[nodiscard]] float level_at(glm::ivec2 at) const { return tile_.at(at.x, at.y).level_m; }

    [[nodiscard]] bool bends(glm::ivec2 from, glm::ivec2 step) const {
        const double start_m = level_at(from);
        const double rise_m = level_at(from + step * quad_cells) - start_m;
        for (int at = 1; at < quad_cells; ++at) {
            if (std::abs(level_at(from + step * at) - start_m - rise_m * at / quad_cells) > most_bend_m) {
                return true;
            }
        }
        return false;
    }

    [[nodiscard]] bool is_inland(glm::ivec2 at) const {
        return tile_.at(at.x, at.y).shore_m < -skirt_cells * cell_m_;
    }

    /// Where the ground has fallen away again, so that the skirt would show.
    [[nodiscard]] bool is_behind_bank(glm::ivec2 at) const {
        return is_inland(at) && tile_.at(at.x, at.y).bed_m < level_at(at);
    }

    [[nodiscard]] bool is_uneven(glm::ivec2 from, glm::ivec2 step) const {
        for (int at = 0; at <= quad_cells; ++at) {
            if (is_behind_bank(from + step * at)) {
                return true;
            }
        }
        return bends(from, step);
    }

    unsigned index_of(glm::ivec2 at) {
        unsigned& count = counts_[at.y * tile_side + at.x];
        if (count == 0) {
            mesh.vertices.push_back(
                {place_.column * tile_cells + at.x, place_.row * tile_cells + at.y, level_at(at)});
            count = static_cast<unsigned>(mesh.vertices.size());
        }
        return count - 1;
    }

    const Tile& tile_;
    GridPlace place_;
    double cell_m_;
    std::array<unsigned, std::size_t{tile_side} * tile_side> counts_{}; // each texel's vertex, from 1
};

} // namespace

TileMesh mesh_tile(const Tile& tile, GridPlace place, double cell_m, const Awash& is_awash) {
    return QuadMesher(tile, place, cell_m, is_awash).mesh;
}

std::vector<Triangle> even_tile_mesh(const Tile& tile, GridPlace place, double cell_m,
                                     const Awash& is_awash) {
    const auto [vertices, indices] = mesh_tile(tile, place, cell_m, is_awash);
    std::vector<Triangle> mesh(indices.size() / 3);
    for (std::size_t at = 0; at < indices.size(); ++at) {
        mesh[at / 3][at % 3] = vertices[indices[at]];
    }
    return mesh;
}

} // namespace tarn
