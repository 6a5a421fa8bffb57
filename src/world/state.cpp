#include "world/state.hpp"

#include <cmath>

namespace tarn {

const Sector* Resident::sector_at(GridPlace place) const {
    const int column = place.column - grid_first.column;
    const int row = place.row - grid_first.row;
    if (column < 0 || row < 0 || column >= grid_size.column || row >= grid_size.row) {
        return nullptr;
    }
    const std::int32_t found = grid[row * grid_size.column + column];
    return found == absent ? nullptr : &sectors[found];
}

WaveTable waves_at(const WorldState& world, double time_s, glm::dvec2 origin, int count) {
    return world.resident->waves.at(time_s, origin, count);
}

std::span<const WaterType> waters_of(const WorldState& world) {
    return world.resident->index.info.waters;
}

TilePoint locate(const WorldState& world, glm::dvec2 place) {
    const glm::dvec2 cells = world.resident->cells_of(place);
    if (!(std::abs(cells.x) < 1e9 && std::abs(cells.y) < 1e9)) {
        return {};
    }
    const glm::ivec2 corner(glm::floor(cells / double{sector_cells}));
    const Sector* sector = world.resident->sector_at({corner.x, corner.y});
    if (sector == nullptr) {
        return {};
    }
    const glm::dvec2 in_sector = cells - glm::dvec2(corner * sector_cells);
    const glm::ivec2 tile = glm::min(glm::ivec2(in_sector) / tile_cells, sector_tiles - 1);
    const auto cell_m = static_cast<float>(world.resident->index.info.cell_m);
    const std::int32_t entry = sector->tiles[tile.y * sector_tiles + tile.x];
    if (entry != absent && world.tiles[entry]) {
        return {world.tiles[entry].get(), in_sector - glm::dvec2(tile * tile_cells), false, cell_m};
    }
    return {&sector->overview, in_sector / double{sector_tiles}, entry != absent, cell_m * sector_tiles};
}

FieldSample sample_field(const WorldState& world, glm::dvec2 place) {
    const TilePoint point = locate(world, place);
    if (point.tile == nullptr) {
        const Resident& resident = *world.resident;
        const WorldInfo& info = resident.index.info;
        const glm::dvec2 local = place - to_glm(info.terrain_origin_m);
        const bool off_terrain =
            local.x < 0 || local.y < 0 || local.x > info.terrain_size_m.x || local.y > info.terrain_size_m.z;
        const bool at_sea = resident.open_sea && off_terrain && std::isfinite(local.x + local.y);
        return at_sea ? FieldSample{*resident.open_sea, 1} : FieldSample{};
    }
    const glm::ivec2 cell = glm::min(glm::ivec2(point.cells), tile_cells - 1);
    const glm::vec2 t = point.cells - glm::vec2(cell);
    const Texel* north = &point.tile->at(cell.x, cell.y);
    const Texel* south = north + tile_side;
    const auto blend = [&](auto member) {
        const auto lerp = [](float a, float b, float share) { return a + share * (b - a); };
        return lerp(lerp(north[0].*member, north[1].*member, t.x),
                    lerp(south[0].*member, south[1].*member, t.x), t.y);
    };
    const Texel* wettest = north;
    for (const Texel* corner : {north + 1, south, south + 1}) {
        wettest = corner->shore_m > wettest->shore_m ? corner : wettest;
    }
    FieldSample sample{*wettest, blend(&Texel::ground_weight) / 255, point.awaits_tile};
    for (const auto member : {&Texel::level_m, &Texel::bed_m, &Texel::shore_m, &Texel::fetch_m,
                              &Texel::flow_x_mps, &Texel::flow_z_mps}) {
        sample.texel.*member = blend(member);
    }
    sample.river_share = blend(&Texel::river_share) / 255;
    sample.offshore =
        glm::vec2(glm::mix(north[1].shore_m - north[0].shore_m, south[1].shore_m - south[0].shore_m, t.y),
                  glm::mix(south[0].shore_m - north[0].shore_m, south[1].shore_m - north[1].shore_m, t.x)) /
        point.texel_m;
    return sample;
}

} // namespace tarn
