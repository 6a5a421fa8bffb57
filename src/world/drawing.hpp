// A snapshot as the renderer holds it: a mesh, and two layers of tiles behind a page table. The first layer
// is the water as it was baked, or live. The second is the pools: the highest, where they overlap.
#pragma once

#include "world/state.hpp"

namespace tarn {

struct Pool;

/// An overview or a tile. While all of this stays equal, so do its texels, from one world to another too.
struct DrawnTile {
    GridPlace place{}; // of its sector if it is an overview
    bool is_overview = false;
    bool of_pools = false;
    std::uint64_t baked = 0;   // the checksum of its parts in the file; 0 for pools
    std::uint64_t changes = 0; // a hash of the pools that touch it, or of its live water; 0 for none
    bool is_live = false;

    auto operator<=>(const DrawnTile&) const = default;
};

/// A lake or the sea that has left its baked shore, by its level or its swash.
struct Flood {
    std::uint16_t body = 0;
    float height_m = 0; // over its baked level, that it may reach; it goes in steps

    auto operator<=>(const Flood&) const = default;
};

/// Part of a sector's mesh.
struct MeshPiece {
    std::uint16_t body = no_body; // whose present level it has, whatever its vertices say
    std::vector<Triangle> triangles{};
};

/// In live tiles, a body's number is this much higher, which keeps changes of level off it.
inline std::size_t live_body_offset(const WorldState& world) {
    return world.live.water ? world.resident->index.info.bodies.size() : 0;
}

class Drawing {
public:
    explicit Drawing(Snapshot world);

    [[nodiscard]] const Snapshot& snapshot() const { return world_; }

    static constexpr int layer_pages = sector_squares + 1;

    [[nodiscard]] std::span<const DrawnTile> tiles() const { return tiles_; }

    /// The baked ones in their order, and then those that only pools or live water need.
    [[nodiscard]] std::size_t sector_count() const { return pages_.size() / layer_pages / 2; }

    /// As the resident grid, with all of those sectors.
    [[nodiscard]] std::span<const std::int32_t> grid() const { return grid_; }

    /// For each sector and each of its layers, 64 squares and an overview: indices into `tiles`, or `absent`.
    [[nodiscard]] std::span<const std::int32_t> pages() const { return pages_; }

    /// Its texels, which may be put into `out`. Those of a live one are a LiveTile's.
    [[nodiscard]] const Tile& texels_of(const DrawnTile& tile, Tile& out) const;

    [[nodiscard]] std::vector<Triangle> live_mesh_of(const DrawnTile& tile) const;

    /// A bit for each of a sector's squares, which its mesh leaves out.
    [[nodiscard]] std::uint64_t live_squares_in(std::size_t sector) const;

    /// Of its baked water, and of its pools. Its mesh stays the same while these, its floods and its live
    /// squares do.
    [[nodiscard]] std::array<DrawnTile, 2> overviews_of(std::size_t sector) const;
    [[nodiscard]] std::vector<Flood> floods_in(std::size_t sector) const;
    [[nodiscard]] std::vector<MeshPiece> mesh_of(std::size_t sector) const;
    [[nodiscard]] float level_of(std::uint16_t body) const;

private:
    /// The tile on a page, which is `fresh` if there was none.
    DrawnTile& tile_on(std::size_t sector, int page, const DrawnTile& fresh);
    /// Adds it if there is none.
    std::size_t sector_at(glm::ivec2 place);
    void add_live(const LiveTiles& live);
    /// Returns whether it is small enough to have tiles.
    bool add_pool(const Pool& pool);

    Snapshot world_;
    std::vector<DrawnTile> tiles_;
    std::vector<std::int32_t> grid_;
    std::vector<std::int32_t> pages_;
};

} // namespace tarn
