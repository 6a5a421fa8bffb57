#include "world/drawing.hpp"

#include "core/noise.hpp"
#include "world/changes/pools.hpp"
#include "world/queries/cursor.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

constexpr int pool_margin_cells = 2; // a pool's level goes on past its shore, so the shore is not a slope
constexpr int most_pool_squares_a_side = 8; // a larger pool is drawn from overviews alone
constexpr int most_pool_quads_a_side = 64;
constexpr float same_level_m = 0.005F;

/// Both ends are included.
struct CellBox {
    glm::ivec2 low{};
    glm::ivec2 high{};

    [[nodiscard]] CellBox within(const CellBox& other) const {
        return {glm::max(low, other.low), glm::min(high, other.high)};
    }
    [[nodiscard]] CellBox counted_in(int size) const {
        return {{floor_div(low.x, size), floor_div(low.y, size)},
                {floor_div(high.x, size), floor_div(high.y, size)}};
    }
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (int row = low.y; row <= high.y; ++row) {
            for (int column = low.x; column <= high.x; ++column) {
                visit(glm::ivec2(column, row));
            }
        }
    }
};

CellBox box_of(GridPlace place, int size) {
    const glm::ivec2 corner = glm::ivec2(place.column, place.row) * size;
    return {corner, corner + size};
}

CellBox box_of(const Resident& resident, const Pool& pool, int margin_cells) {
    const auto cells = [&](glm::dvec3 point) {
        return glm::ivec2(glm::clamp(glm::floor(resident.cells_of({point.x, point.z})), -1e9, 1e9));
    };
    return {cells(pool.low) - margin_cells, cells(pool.high) + 1 + margin_cells};
}

glm::dvec2 place_of(const Resident& resident, glm::dvec2 cells) {
    return to_glm(resident.index.info.terrain_origin_m) + cells * resident.index.info.cell_m;
}

std::span<const std::shared_ptr<const Pool>> pools_of(const WorldState& world) {
    return world.pools ? std::span(world.pools->pools()) : std::span<const std::shared_ptr<const Pool>>();
}

std::uint64_t level_changes_in(const WorldState& world, const Sector& sector) {
    std::uint64_t hash = 0;
    for (const std::uint16_t body : sector.bodies) {
        if (world.levels && world.levels->bodies[body] != LevelChange{}) {
            hash = mix_bits(mix_bits(hash + body) + std::bit_cast<std::uint64_t>(world.levels->bodies[body]));
        }
    }
    return hash;
}

/// Texel (column, row) of a sector's overview, from 0 to 64 each way.
Texel overview_texel(const Sector& sector, glm::ivec2 at) {
    const glm::ivec2 block = glm::min(at / block_cells, sector_tiles - 1);
    const glm::ivec2 inside = at - block * block_cells;
    return sector.overview.at(block.y * sector_tiles + block.x, inside.x, inside.y);
}

void add_quad(const CellBox& box, const std::array<float, 4>& levels_m, std::vector<Triangle>& out) {
    const MeshVertex north_east{box.high.x, box.low.y, levels_m[1]};
    const MeshVertex south_west{box.low.x, box.high.y, levels_m[2]};
    out.push_back({{{box.low.x, box.low.y, levels_m[0]}, south_west, north_east}});
    out.push_back({{north_east, south_west, {box.high.x, box.high.y, levels_m[3]}}});
}

/// Covers the cells of the overview that a lake or sea has moved to `level_m` in, or may have.
void add_moved_surface(const WorldState& world, const Sector& sector, float level_m,
                       std::vector<Triangle>& out) {
    const auto texel_m = static_cast<float>(world.resident->index.info.cell_m * sector_tiles);
    std::vector<bool> near_water(std::size_t{tile_side} * tile_side);
    CellBox{{0, 0}, glm::ivec2(tile_cells)}.for_each([&](glm::ivec2 at) {
        Texel texel = overview_texel(sector, at);
        world.levels->apply(texel, texel_m);
        near_water[at.y * tile_side + at.x] = texel.body != no_body &&
                                              std::abs(texel.level_m - level_m) < same_level_m &&
                                              texel.shore_m > -texel_m;
    });
    const auto covered = [&](int column, int row) {
        const int at = row * tile_side + column;
        return column < tile_cells && (near_water[at] || near_water[at + 1] || near_water[at + tile_side] ||
                                       near_water[at + tile_side + 1]);
    };
    const glm::ivec2 corner = box_of(sector.place, sector_cells).low;
    if (std::ranges::count(near_water, false) == 0) {
        add_quad({corner - 1, corner + sector_cells + 1}, {level_m, level_m, level_m, level_m}, out);
        return;
    }
    for (int row = 0; row < tile_cells; ++row) {
        for (int first = 0, end = 0; first < tile_cells; first = ++end) {
            while (covered(end, row)) {
                ++end;
            }
            if (end > first) { // runs overlap by a cell, so that no pixel falls between them
                add_quad({corner + glm::ivec2(first, row) * sector_tiles - 1,
                          corner + glm::ivec2(end, row + 1) * sector_tiles + 1},
                         {level_m, level_m, level_m, level_m}, out);
            }
        }
    }
}

void add_baked_mesh(const WorldState& world, const Sector& sector, std::vector<Triangle>& out) {
    const Resident& resident = *world.resident;
    std::vector<std::uint16_t> moved;
    for (const std::uint16_t own : sector.bodies) {
        const std::uint16_t body = resident.mouths[own] != no_body ? resident.mouths[own] : own;
        if (world.levels && world.levels->bodies[own] != LevelChange{} &&
            std::ranges::count(moved, body) == 0) {
            moved.push_back(body);
        }
    }
    const auto baked_level = [&](std::uint16_t body) {
        return static_cast<float>(resident.index.info.bodies[body].lowest_level_m);
    };
    const auto has_moved = [&](const Triangle& triangle) {
        glm::dvec2 sum{};
        for (const MeshVertex& vertex : triangle) {
            sum += glm::dvec2(vertex.column, vertex.row);
        }
        const glm::dvec2 middle =
            (sum / 3.0 - glm::dvec2(box_of(sector.place, sector_cells).low)) / double{sector_tiles};
        const std::uint16_t body =
            overview_texel(sector, glm::ivec2(glm::clamp(middle + 0.5, 0.0, double{tile_cells}))).body;
        return std::ranges::count(moved, body) > 0 &&
               std::ranges::all_of(triangle, [&](const MeshVertex& vertex) {
                   return std::abs(vertex.level_m - baked_level(body)) < same_level_m;
               });
    };
    std::ranges::copy_if(sector.mesh, std::back_inserter(out),
                         [&](const Triangle& triangle) { return moved.empty() || !has_moved(triangle); });
    for (const std::uint16_t body : moved) {
        add_moved_surface(world, sector, baked_level(body) + world.levels->bodies[body].rise_m, out);
    }
}

void add_pool_mesh(const Resident& resident, const Pool& pool, const CellBox& sector,
                   std::vector<Triangle>& out) {
    const CellBox whole = box_of(resident, pool, 0);
    const glm::ivec2 size = whole.high - whole.low;
    const int step = static_cast<int>(std::min<unsigned>(
        std::bit_ceil<unsigned>(std::max(size.x, size.y) / most_pool_quads_a_side + 1), sector_cells));
    whole.within({sector.low, sector.high - 1}).counted_in(step).for_each([&](glm::ivec2 quad) {
        const auto at = [&](double column, double row) {
            return pool.at(
                place_of(resident, (glm::dvec2(quad) + glm::dvec2(column, row)) * static_cast<double>(step)));
        };
        const auto level = [&](double column, double row) {
            return static_cast<float>(at(column, row).level_m);
        };
        if (at(0.5, 0.5).shore_m > -0.75 * step * resident.index.info.cell_m) {
            add_quad({quad * step, (quad + 1) * step}, {level(0, 0), level(1, 0), level(0, 1), level(1, 1)},
                     out);
        }
    });
}

} // namespace

Drawing::Drawing(Snapshot world) : world_(std::move(world)) {
    const WorldState& state = world_.state();
    const Resident& resident = *state.resident;
    grid_ = resident.grid;
    pages_.assign(resident.sectors.size() * 2 * layer_pages, absent);
    for (std::size_t number = 0; const Sector& sector : resident.sectors) {
        const std::uint64_t changes = level_changes_in(state, sector);
        const SectorEntry& entry = resident.index.sectors[number];
        tile_on(number, sector_squares,
                {sector.place, true, false, entry.overview.checksum ^ entry.mesh.checksum, changes});
        for (int square = 0; const std::int32_t tile : sector.tiles) {
            if (tile != absent && state.tiles[tile]) {
                tile_on(number, square,
                        {resident.index.tiles[tile].place, false, false,
                         resident.index.tiles[tile].texels.checksum, changes});
            }
            ++square;
        }
        ++number;
    }
    std::uint64_t large_pools = 0; // have no tiles of their own, and show in those of the others
    for (const auto& pool : pools_of(state)) {
        large_pools += add_pool(*pool) ? 0 : mix_bits(pool->revision);
    }
    for (DrawnTile& tile : tiles_) {
        tile.changes += tile.of_pools && !tile.is_overview ? large_pools : 0;
        // Each world counts its pools' revisions and its bodies for itself.
        tile.changes += tile.changes != 0 ? mix_bits(reinterpret_cast<std::uintptr_t>(&resident)) : 0;
    }
}

DrawnTile& Drawing::tile_on(std::size_t sector, int page, const DrawnTile& fresh) {
    std::int32_t& tile = pages_[sector * 2 * layer_pages + page];
    if (tile == absent) {
        tile = static_cast<std::int32_t>(tiles_.size());
        tiles_.push_back(fresh);
    }
    return tiles_[tile];
}

bool Drawing::add_pool(const Pool& pool) {
    const Resident& resident = *world_.state().resident;
    const glm::ivec2 grid_first(resident.grid_first.column, resident.grid_first.row);
    const glm::ivec2 grid_end = grid_first + glm::ivec2(resident.grid_size.column, resident.grid_size.row);
    const CellBox on_grid{grid_first * sector_cells, grid_end * sector_cells - 1};
    const auto sector_at = [&](glm::ivec2 place) -> std::int32_t& {
        return grid_[(place.y - grid_first.y) * resident.grid_size.column + place.x - grid_first.x];
    };
    const auto touch = [&](DrawnTile& tile) { tile.changes = mix_bits(tile.changes + pool.revision); };
    box_of(resident, pool, pool_margin_cells * sector_tiles)
        .within(on_grid)
        .counted_in(sector_cells)
        .for_each([&](glm::ivec2 place) {
            if (sector_at(place) == absent) {
                sector_at(place) = static_cast<std::int32_t>(sector_count());
                pages_.resize(pages_.size() + std::size_t{2} * layer_pages, absent);
            }
            touch(tile_on(sector_at(place), layer_pages + sector_squares, {{place.x, place.y}, true, true}));
        });
    const CellBox squares =
        box_of(resident, pool, pool_margin_cells + 1).within(on_grid).counted_in(tile_cells);
    const bool small =
        glm::all(glm::lessThan(squares.high - squares.low, glm::ivec2(most_pool_squares_a_side)));
    if (small) {
        squares.for_each([&](glm::ivec2 square) {
            const glm::ivec2 sector = CellBox{square, square}.counted_in(sector_tiles).low;
            const glm::ivec2 inside = square - sector * sector_tiles;
            touch(tile_on(sector_at(sector), layer_pages + inside.y * sector_tiles + inside.x,
                          {{square.x, square.y}, false, true}));
        });
    }
    return small;
}

void Drawing::fill(const DrawnTile& tile, Tile& out) const {
    const WorldState& state = world_.state();
    const Resident& resident = *state.resident;
    const int step = tile.is_overview ? sector_tiles : 1;
    const auto texel_m = static_cast<float>(step * resident.index.info.cell_m);
    const CellBox box = box_of(tile.place, tile_cells);
    if (!tile.of_pools) {
        const Sector* sector = resident.sector_at(tile.place);
        const Tile* baked = tile.is_overview ? nullptr : square_at(state, tile.place).tile;
        CellBox{{0, 0}, glm::ivec2(tile_cells)}.for_each([&](glm::ivec2 at) {
            Texel& texel = out.at(at.x, at.y);
            texel = baked == nullptr ? overview_texel(*sector, at) : baked->at(at.x, at.y);
            if (state.levels) {
                state.levels->apply(texel, texel_m);
            }
        });
        return;
    }
    out.texels.fill({});
    for (const auto& pool : pools_of(state)) {
        box_of(resident, *pool, pool_margin_cells * step)
            .counted_in(step)
            .within(box)
            .for_each([&](glm::ivec2 at) {
                Texel& texel = out.at(at.x - box.low.x, at.y - box.low.y);
                const Texel own = pool->texel(pool->at(place_of(resident, glm::dvec2(at * step))));
                const bool both_wet = own.shore_m > 0 && texel.shore_m > 0;
                if (both_wet ? own.level_m >= texel.level_m : own.shore_m > texel.shore_m) {
                    texel = own;
                }
            });
    }
}

std::array<DrawnTile, 2> Drawing::overviews_of(std::size_t sector) const {
    const auto overview = [&](std::size_t layer) {
        const std::int32_t tile = pages_[(2 * sector + layer + 1) * layer_pages - 1];
        return tile == absent ? DrawnTile{} : tiles_[tile];
    };
    return {overview(0), overview(1)};
}

void Drawing::add_mesh(std::size_t sector, std::vector<Triangle>& out) const {
    const WorldState& state = world_.state();
    if (sector < state.resident->sectors.size()) {
        add_baked_mesh(state, state.resident->sectors[sector], out);
    }
    if (const std::int32_t overview = pages_[(2 * sector + 2) * layer_pages - 1]; overview != absent) {
        for (const auto& pool : pools_of(state)) {
            add_pool_mesh(*state.resident, *pool, box_of(tiles_[overview].place, sector_cells), out);
        }
    }
}

} // namespace tarn
