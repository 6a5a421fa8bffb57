// Live water as a snapshot holds it: tiles that stand in for the baked ones.
#pragma once

#include "world/streaming/overview.hpp"

#include <tarn/live.hpp>

#include <algorithm>
#include <memory>

namespace tarn {

/// A texel's body where the region held no baked water. Queries answer `no_body`.
inline constexpr std::uint16_t unbaked_body = 0xFFFE;

/// The renderer numbers each body twice.
inline constexpr std::size_t most_bodies_with_live = unbaked_body / 2;

/// Changes of level are already in it.
struct LiveTile : Tile {
    std::array<std::uint8_t, std::size_t{tile_side} * tile_side> soaked{}; // of 255: how wet the ground is
    bool is_drying = false;
    std::uint64_t revision = 0; // differs between any two of a world
};

struct LiveTiles {
    /// Null where there is none.
    [[nodiscard]] const LiveTile* find(GridPlace place) const {
        if (place.column < bounds.low.x || place.column > bounds.high.x || place.row < bounds.low.y ||
            place.row > bounds.high.y) {
            return nullptr;
        }
        const auto found = std::ranges::lower_bound(places, place);
        return found != places.end() && *found == place ? tiles[found - places.begin()].get() : nullptr;
    }

    void add(GridPlace place, std::shared_ptr<const LiveTile> tile) {
        bounds = bounds.with({place.column, place.row});
        levels = levels.with({tile->lowest_level_m, tile->highest_level_m});
        places.push_back(place);
        tiles.push_back(std::move(tile));
    }

    CellBox bounds{};                // of the places
    Range levels{};                  // of all the tiles
    std::vector<GridPlace> places{}; // ascending
    std::vector<std::shared_ptr<const LiveTile>> tiles{};
};

/// Each may be null.
struct LiveShown {
    std::shared_ptr<const LiveTiles> water{};
    std::shared_ptr<const LiveTiles> ground{}; // baked tiles, where the game has changed their ground
    std::shared_ptr<const std::vector<Gate>> gates{};

    bool operator==(const LiveShown&) const = default;
};

} // namespace tarn
