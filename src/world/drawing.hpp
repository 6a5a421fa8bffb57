// A snapshot as the renderer holds it: one layer of tiles behind a page table, and a mesh, with changed
// levels and pools written into both. Where waters lie over one another, the highest is kept.
#pragma once

#include "world/state.hpp"

namespace tarn {

/// An overview or a tile. While all of this stays equal, so do its texels.
struct DrawnTile {
    GridPlace place{}; // of its sector if it is an overview
    bool is_overview = false;
    const Tile* baked = nullptr; // null where the texels come from the overview
    std::uint64_t changes = 0;   // a hash of the levels and pools that touch it; 0 for none

    auto operator<=>(const DrawnTile&) const = default;
};

class Drawing {
public:
    explicit Drawing(Snapshot world);

    [[nodiscard]] const Snapshot& snapshot() const { return world_; }

    /// First an overview for each of `sector_count` sectors, baked ones in their order, and then the tiles.
    [[nodiscard]] std::span<const DrawnTile> tiles() const { return tiles_; }
    [[nodiscard]] std::size_t sector_count() const { return squares_.size() / sector_squares; }

    /// As the resident grid, with the sectors that only pools need.
    [[nodiscard]] std::span<const std::int32_t> grid() const { return grid_; }

    /// For each sector its 64 squares, as indices into `tiles`, or `absent`.
    [[nodiscard]] std::span<const std::int32_t> squares() const { return squares_; }

    void fill(const DrawnTile& tile, Tile& out) const;

    /// A sector's mesh stays the same while its overview's DrawnTile does.
    void add_mesh(std::size_t sector, std::vector<Triangle>& out) const;

private:
    Snapshot world_;
    std::vector<DrawnTile> tiles_;
    std::vector<std::int32_t> grid_;
    std::vector<std::int32_t> squares_;
};

} // namespace tarn
