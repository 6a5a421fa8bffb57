#include "world/drawing.hpp"

#include "core/noise.hpp"
#include "world/changes/pools.hpp"
#include "world/tile_mesh.hpp"
#include "world/waves/wave_spot.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

constexpr int pool_margin_cells = 2; // a pool's level goes on past its shore, so the shore is not a slope
constexpr int most_pool_squares_a_side = 8; // a larger pool is drawn from overviews alone
constexpr int most_pool_quads_a_side = 64;
constexpr float same_level_m = 0.005F;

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

/// Texel (column, row) of a sector's overview, from 0 to 64 each way.
Texel overview_texel(const Sector& sector, glm::ivec2 at) {
    const glm::ivec2 block = glm::min(at / block_cells, sector_tiles - 1);
    const glm::ivec2 inside = at - block * block_cells;
    return sector.overview.at(block.y * sector_tiles + block.x, inside.x, inside.y);
}

/// Where there is no sector: land, or the open sea past it.
Texel unbaked_texel(const Resident& resident, glm::dvec2 place) {
    const WorldInfo& info = resident.index.info;
    const glm::dvec2 beyond = place - to_glm(info.terrain_origin_m) - to_glm(info.terrain_size_m);
    return std::max(beyond.x, beyond.y) > 0 ? resident.open_sea.value_or(Texel{}) : Texel{};
}

void add_quad(const CellBox& box, const std::array<float, 4>& levels_m, std::vector<Triangle>& out) {
    const MeshVertex north_east{box.high.x, box.low.y, levels_m[1]};
    const MeshVertex south_west{box.low.x, box.high.y, levels_m[2]};
    out.push_back({{{box.low.x, box.low.y, levels_m[0]}, south_west, north_east}});
    out.push_back({{north_east, south_west, {box.high.x, box.high.y, levels_m[3]}}});
}

/// The lake or sea whose level a body takes.
std::uint16_t leader_of(const Resident& resident, std::uint16_t body) {
    const std::uint16_t mouth = resident.mouths[body];
    return mouth == no_body ? body : resident.mouths[mouth] != no_body ? resident.mouths[mouth] : mouth;
}

/// Of a cell, counted from a sector's corner.
bool is_in(std::uint64_t squares, glm::ivec2 cell) {
    const glm::ivec2 square = glm::clamp(cell / tile_cells, 0, sector_tiles - 1);
    return (squares >> (square.y * sector_tiles + square.x) & 1U) != 0;
}

/// Covers the cells of the overview that its baked mesh may leave out, and that it can wet.
void add_flooded_ground(const Resident& resident, const Sector& sector, const Flood& flood,
                        std::uint64_t live_squares, std::vector<Triangle>& out) {
    const auto texel_m = static_cast<float>(resident.index.info.cell_m * sector_tiles);
    const auto level_m = static_cast<float>(resident.index.info.bodies[flood.body].lowest_level_m);
    constexpr std::uint8_t is_near = 1, is_open = 2;
    std::vector<std::uint8_t> kinds(std::size_t{tile_side} * tile_side);
    CellBox{{0, 0}, glm::ivec2(tile_cells)}.for_each([&](glm::ivec2 at) {
        Texel texel = overview_texel(sector, at);
        if (texel.body == no_body || leader_of(resident, texel.body) != flood.body ||
            texel.level_m > level_m + flood.height_m + same_level_m) {
            return;
        }
        const bool open = texel.shore_m > texel_m && std::abs(texel.level_m - level_m) < same_level_m;
        LevelChange{.backed_up_to_m = level_m + flood.height_m}.apply(texel);
        kinds[at.y * tile_side + at.x] = (texel.shore_m > -texel_m ? is_near : 0) | (open ? is_open : 0);
    });
    const auto covered = [&](int column, int row) {
        if (column == tile_cells || is_in(live_squares, glm::ivec2(column, row) * sector_tiles)) {
            return false;
        }
        const std::uint8_t* north = &kinds[row * tile_side + column];
        const std::uint8_t* south = north + tile_side;
        return ((north[0] | north[1] | south[0] | south[1]) & is_near) != 0 &&
               (north[0] & north[1] & south[0] & south[1] & is_open) == 0;
    };
    const glm::ivec2 corner = box_of(sector.place, sector_cells).low;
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

/// The baked triangles that lie level on a flooding body go to its piece, and the rest to the first.
void add_baked_mesh(const Resident& resident, const Sector& sector, std::span<const Flood> floods,
                    std::uint64_t live_squares, std::vector<MeshPiece>& pieces) {
    for (const Flood& flood : floods) {
        pieces.push_back({flood.body});
    }
    const auto middle_of = [&](const Triangle& triangle) {
        glm::dvec2 sum{};
        for (const MeshVertex& vertex : triangle) {
            sum += glm::dvec2(vertex.column, vertex.row);
        }
        return sum / 3.0 - glm::dvec2(box_of(sector.place, sector_cells).low);
    };
    const auto piece_of = [&](const Triangle& triangle) -> MeshPiece& {
        const glm::dvec2 middle = middle_of(triangle) / double{sector_tiles};
        const std::uint16_t body =
            overview_texel(sector, glm::ivec2(glm::clamp(middle + 0.5, 0.0, double{tile_cells}))).body;
        if (body == no_body || resident.index.info.bodies[body].kind == BodyKind::river) {
            return pieces.front();
        }
        const auto found = std::ranges::find(pieces, leader_of(resident, body), &MeshPiece::body);
        const bool lies_level = std::ranges::all_of(triangle, [&](const MeshVertex& vertex) {
            return std::abs(vertex.level_m - resident.index.info.bodies[body].lowest_level_m) < same_level_m;
        });
        return found != pieces.end() && lies_level ? *found : pieces.front();
    };
    for (const Triangle& triangle : sector.mesh) {
        if (live_squares == 0 || !is_in(live_squares, middle_of(triangle))) {
            (floods.empty() ? pieces.front() : piece_of(triangle)).triangles.push_back(triangle);
        }
    }
    for (std::size_t at = 1; const Flood& flood : floods) {
        add_flooded_ground(resident, sector, flood, live_squares, pieces[at++].triangles);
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
        const SectorEntry& entry = resident.index.sectors[number];
        tile_on(number, sector_squares,
                {sector.place, true, false, entry.overview.checksum ^ entry.mesh.checksum});
        for (int square = 0; const std::int32_t tile : sector.tiles) {
            if (tile != absent && state.tiles[tile]) {
                tile_on(number, square,
                        {resident.index.tiles[tile].place, false, false,
                         resident.index.tiles[tile].texels.checksum});
            }
            ++square;
        }
        ++number;
    }
    if (state.live.water) {
        add_live(*state.live.water);
    }
    std::uint64_t large_pools = 0; // have no tiles of their own, and show in those of the others
    for (const auto& pool : pools_of(state)) {
        large_pools += add_pool(*pool) ? 0 : mix_bits(pool->revision);
    }
    for (DrawnTile& tile : tiles_) {
        tile.changes += tile.of_pools && !tile.is_overview ? large_pools : 0;
        // Each world counts revisions for itself.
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

std::size_t Drawing::sector_at(glm::ivec2 place) {
    const Resident& resident = *world_.state().resident;
    std::int32_t& sector = grid_[(place.y - resident.grid_first.row) * resident.grid_size.column + place.x -
                                 resident.grid_first.column];
    if (sector == absent) {
        sector = static_cast<std::int32_t>(sector_count());
        pages_.resize(pages_.size() + std::size_t{2} * layer_pages, absent);
    }
    return sector;
}

void Drawing::add_live(const LiveTiles& live) {
    for (std::size_t at = 0; const GridPlace place : live.places) {
        const GridPlace sector{place.column / sector_tiles, place.row / sector_tiles};
        const std::size_t number = sector_at({sector.column, sector.row});
        tile_on(number, sector_squares, {.place = sector, .is_overview = true, .changes = 1});
        tile_on(number, place.row % sector_tiles * sector_tiles + place.column % sector_tiles,
                {}) = {.place = place, .changes = mix_bits(live.tiles[at++]->revision), .is_live = true};
    }
}

bool Drawing::add_pool(const Pool& pool) {
    const Resident& resident = *world_.state().resident;
    const glm::ivec2 grid_first(resident.grid_first.column, resident.grid_first.row);
    const glm::ivec2 grid_end = grid_first + glm::ivec2(resident.grid_size.column, resident.grid_size.row);
    const CellBox on_grid{grid_first * sector_cells, grid_end * sector_cells - 1};
    const auto touch = [&](DrawnTile& tile) { tile.changes = mix_bits(tile.changes + pool.revision); };
    box_of(resident, pool, pool_margin_cells * sector_tiles)
        .within(on_grid)
        .counted_in(sector_cells)
        .for_each([&](glm::ivec2 place) {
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

const Tile& Drawing::texels_of(const DrawnTile& tile, Tile& out) const {
    const WorldState& state = world_.state();
    const Resident& resident = *state.resident;
    const int step = tile.is_overview ? sector_tiles : 1;
    const CellBox box = box_of(tile.place, tile_cells);
    if (!tile.of_pools && !tile.is_overview) {
        return *square_at(state, tile.place).tile;
    }
    if (!tile.of_pools) {
        const Sector* sector = resident.sector_at(tile.place);
        CellBox{{0, 0}, glm::ivec2(tile_cells)}.for_each([&](glm::ivec2 at) {
            const glm::dvec2 place = place_of(resident, glm::dvec2((box.low + at) * step));
            out.at(at.x, at.y) =
                sector != nullptr ? overview_texel(*sector, at) : unbaked_texel(resident, place);
        });
        return out;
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
    return out;
}

std::vector<Triangle> Drawing::live_mesh_of(const DrawnTile& tile) const {
    const WorldState& state = world_.state();
    const auto is_washed = [&](const Texel& texel) { return is_awash(state, texel); };
    return even_tile_mesh(*square_at(state, tile.place).tile, tile.place, world_.info().cell_m,
                          most_runup_m(state) > 0 ? Awash(is_washed) : Awash());
}

std::uint64_t Drawing::live_squares_in(std::size_t sector) const {
    std::uint64_t squares = 0;
    for (int square = 0; square < sector_squares && world_.state().live.water; ++square) {
        const std::int32_t tile = pages_[sector * 2 * layer_pages + square];
        squares |= static_cast<std::uint64_t>(tile != absent && tiles_[tile].is_live) << square;
    }
    return squares;
}

std::array<DrawnTile, 2> Drawing::overviews_of(std::size_t sector) const {
    const auto overview = [&](std::size_t layer) {
        const std::int32_t tile = pages_[(2 * sector + layer + 1) * layer_pages - 1];
        return tile == absent ? DrawnTile{} : tiles_[tile];
    };
    return {overview(0), overview(1)};
}

std::vector<Flood> Drawing::floods_in(std::size_t sector) const {
    constexpr float flood_step_m = 0.25F;
    const WorldState& state = world_.state();
    const Resident& resident = *state.resident;
    std::vector<Flood> floods;
    for (const std::uint16_t own :
         sector < resident.sectors.size() ? resident.sectors[sector].bodies : std::vector<std::uint16_t>()) {
        const std::uint16_t body = leader_of(resident, own);
        const float rise_m = state.levels ? state.levels->bodies[body].rise_m : 0;
        const float runup_m = resident.meets_the_sea(body) ? most_runup_m(state) : 0;
        if ((rise_m != 0 || runup_m > 0) && std::ranges::count(floods, body, &Flood::body) == 0) {
            floods.push_back(
                {body, flood_step_m * std::ceil(std::max(rise_m + runup_m, 0.0F) / flood_step_m)});
        }
    }
    return floods;
}

float Drawing::level_of(std::uint16_t body) const {
    const WorldState& state = world_.state();
    return static_cast<float>(world_.info().bodies[body].lowest_level_m) +
           (state.levels ? state.levels->bodies[body].rise_m : 0);
}

std::vector<MeshPiece> Drawing::mesh_of(std::size_t sector) const {
    const WorldState& state = world_.state();
    std::vector<MeshPiece> pieces(1);
    if (sector < state.resident->sectors.size()) {
        add_baked_mesh(*state.resident, state.resident->sectors[sector], floods_in(sector),
                       live_squares_in(sector), pieces);
    }
    if (const std::int32_t overview = pages_[(2 * sector + 2) * layer_pages - 1]; overview != absent) {
        for (const auto& pool : pools_of(state)) {
            add_pool_mesh(*state.resident, *pool, box_of(tiles_[overview].place, sector_cells),
                          pieces.front().triangles);
        }
    }
    return pieces;
}

} // namespace tarn
