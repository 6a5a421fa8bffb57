#include "world/live/baked_squares.hpp"

#include "core/try.hpp"
#include "world/queries/cursor.hpp"
#include "world/streaming/remote_read.hpp"

#include <algorithm>

namespace tarn {
namespace {

const Extent* part_of(const Resident& resident, GridPlace place) {
    const Sector* sector = resident.sector_at({place.column / sector_tiles, place.row / sector_tiles});
    const std::int32_t entry =
        sector != nullptr
            ? sector->tiles[place.row % sector_tiles * sector_tiles + place.column % sector_tiles]
            : absent;
    return entry == absent ? nullptr : &resident.index.tiles[entry].texels;
}

void fill_from_overview(const WorldState& overviews, GridPlace place, Tile& tile) {
    const CellFrame frame(overviews.resident->index.info);
    FieldCursor cursor(overviews);
    CellBox{{0, 0}, glm::ivec2(tile_cells)}.for_each([&](glm::ivec2 at) {
        cursor.seek(to_glm(frame.place_of(glm::ivec2(place.column, place.row) * tile_cells + at)));
        tile.at(at.x, at.y) = cursor.texel();
    });
}

} // namespace

Result<BakedSquares> BakedSquares::read(const std::shared_ptr<const Resident>& resident,
                                        const WorldReader& reader, std::span<const GridPlace> places,
                                        const BakedSquares* known, const Tasks& tasks) {
    BakedSquares baked;
    baked.places_.assign(places.begin(), places.end());
    baked.squares_.resize(places.size());
    std::vector<const Extent*> parts(places.size());
    for (std::size_t at = 0; at < places.size(); ++at) {
        const glm::ivec2 corner = glm::ivec2(places[at].column, places[at].row) * tile_cells;
        if (const Square* same = known != nullptr ? known->find(corner) : nullptr) {
            baked.squares_[at] = *same;
        } else if (parts[at] = part_of(*resident, places[at]); parts[at] != nullptr) {
            can_read_now(reader, *parts[at]); // so that all are sent for together
        }
    }
    std::vector<std::vector<std::byte>> packed(places.size());
    for (std::size_t at = 0; at < places.size(); ++at) {
        if (parts[at] != nullptr) {
            TARN_ASSIGN(packed[at], read_part(reader, *parts[at]));
        }
    }
    const WorldState overviews{resident, TileTable(resident->index.tiles.size()), resident->open_sea};
    tasks.run(places.size(), [&](std::size_t at) {
        if (baked.squares_[at].tile) {
            return;
        }
        auto tile = std::make_shared<Tile>();
        if (parts[at] == nullptr) {
            fill_from_overview(overviews, places[at], *tile);
        } else if (!unpack_tile(packed[at], resident->index.info, *tile)) {
            return;
        }
        baked.squares_[at] = {std::move(tile), parts[at] != nullptr};
    });
    if (std::ranges::any_of(baked.squares_, [](const Square& square) { return !square.tile; })) {
        return damaged(reader, "a tile makes no sense");
    }
    return baked;
}

const BakedSquares::Square* BakedSquares::find(glm::ivec2 cell) const {
    const GridPlace place{floor_div(cell.x, tile_cells), floor_div(cell.y, tile_cells)};
    const auto found = std::ranges::lower_bound(places_, place);
    return found != places_.end() && *found == place ? &squares_[found - places_.begin()] : nullptr;
}

} // namespace tarn
