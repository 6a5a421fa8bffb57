#include "world/state.hpp"

#include "world/queries/cursor.hpp"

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

TileTable::TileTable(std::size_t size)
    : pages_((size + page_size - 1) / page_size, std::make_shared<const Page>()), size_(size) {}

void TileTable::set(std::size_t tile, std::shared_ptr<const Tile> value) {
    auto page = std::make_shared<Page>(*pages_[tile / page_size]);
    std::shared_ptr<const Tile>& slot = (*page)[tile % page_size];
    loaded_count_ = loaded_count_ + (value ? 1 : 0) - (slot ? 1 : 0);
    slot = std::move(value);
    pages_[tile / page_size] = std::move(page);
}

void LevelChanges::apply(Texel& texel, float texel_m) const {
    constexpr float flattest_bank = 200; // run over rise
    constexpr float usual_bank = 4;      // taken on the shoreline itself, where both are 0
    constexpr float noise_m = 0.004F;
    if (texel.body == no_body) {
        return;
    }
    const LevelChange& change = bodies[texel.body];
    const float rise_m = std::max(change.rise_m, change.backed_up_to_m - texel.level_m);
    if (rise_m == 0) {
        return;
    }
    const float depth_m = texel.level_m - texel.bed_m;
    // Ground that was dry although no higher than the water lies behind a bank, and stays dry.
    if (const bool behind_bank = depth_m >= 0 && texel.shore_m < -2 * texel_m; !behind_bank) {
        const float run =
            std::clamp((std::abs(texel.shore_m) + usual_bank * noise_m) / (std::abs(depth_m) + noise_m), 1.0F,
                       flattest_bank);
        texel.shore_m = std::clamp(texel.shore_m + rise_m * run, -shore_reach_m, shore_reach_m);
    }
    texel.level_m += rise_m;
}

WaveTable waves_at(const WorldState& world, double time_s, glm::dvec2 origin, int count) {
    WaveTable table = world.waves.front().bank->at(time_s, origin, count);
    for (const WaveShare& next : std::span(world.waves).subspan(1)) {
        table = blend_waves(table, next.bank->at(time_s, origin, count), next.share);
    }
    return table;
}

TileSquare square_at(const WorldState& world, GridPlace place) {
    const GridPlace outer{floor_div(place.column, sector_tiles), floor_div(place.row, sector_tiles)};
    const Sector* sector = world.resident->sector_at(outer);
    if (sector == nullptr) {
        return {};
    }
    const int number =
        (place.row - outer.row * sector_tiles) * sector_tiles + place.column - outer.column * sector_tiles;
    const std::int32_t entry = sector->tiles[number];
    const Tile* tile = entry == absent ? nullptr : world.tiles[entry].get();
    return {sector, number, tile, entry != absent && tile == nullptr};
}

bool FieldCursor::enter_square(glm::dvec2 place) {
    const glm::dvec2 tiles = glm::floor(resident_.cells_of(place) / double{tile_cells});
    const bool countable = std::abs(tiles.x) < 1e8 && std::abs(tiles.y) < 1e8;
    square_ =
        countable ? square_at(world_, {static_cast<int>(tiles.x), static_cast<int>(tiles.y)}) : TileSquare{};
    direct_ = world_.levels ? nullptr : square_.tile;
    texels_per_cell_ = square_.tile != nullptr ? 1.0 : 1.0 / sector_tiles;
    texels_per_m_ = static_cast<float>(texels_per_cell_ * resident_.cells_per_m);
    copied_cell_ = glm::ivec2(-1);
    north_ = copied_.data();
    south_ = north_ + 2;
    if (square_.sector != nullptr) {
        corner_ = tiles * double{tile_cells};
        return true;
    }
    const WorldInfo& info = resident_.index.info;
    const glm::dvec2 local = place - to_glm(info.terrain_origin_m);
    const bool off_terrain =
        local.x < 0 || local.y < 0 || local.x > info.terrain_size_m.x || local.y > info.terrain_size_m.z;
    const bool in_reach = std::abs(place.x) < world_reach_m && std::abs(place.y) < world_reach_m;
    copied_.fill(world_.open_sea && off_terrain && in_reach ? *world_.open_sea : Texel{});
    corner_.x = std::numeric_limits<double>::quiet_NaN();
    share_ = {};
    return false;
}

void FieldCursor::copy_corners(glm::ivec2 cell) {
    if (const Tile* tile = square_.tile) {
        copied_ = {tile->at(cell.x, cell.y), tile->at(cell.x + 1, cell.y), tile->at(cell.x, cell.y + 1),
                   tile->at(cell.x + 1, cell.y + 1)};
    } else {
        square_.sector->overview.corners(square_.number, cell.x, cell.y, copied_);
    }
    if (world_.levels) {
        for (Texel& texel : copied_) {
            world_.levels->apply(texel, 1 / texels_per_m_);
        }
    }
    copied_cell_ = cell;
}

FieldSample sample_field(const WorldState& world, glm::dvec2 place) {
    FieldCursor cursor(world);
    cursor.seek(place);
    return cursor.field();
}

} // namespace tarn
