// The water that shows in one tile's square and around it, and how far each cell is from its shore.
#pragma once

#include "world/live/tiles.hpp"
#include "world/live/water.hpp"

namespace tarn {

/// What stays the same from one showing to the next.
struct Backdrop {
    Backdrop(const Resident& resident, const LiveWater& live);

    /// What a region's flood is made of.
    struct Flood {
        std::uint16_t body = unbaked_body;
        std::uint16_t water = 0;
    };
    std::vector<Flood> floods;
    std::vector<std::uint8_t>
        liveness; // for each cell, of 255: it fades into the baked water at an open edge
};

/// How far under dry ground the level is shown, at the least.
inline constexpr float least_clearance_m = 0.02F;

struct Moment {
    float step_share = 1;                 // of the way from the step before to the last
    const LevelChanges* levels = nullptr; // null while all are as baked
};

struct Window {
    static constexpr int reach = 8; // cells: shores that are further off are not found
    static constexpr int halo = reach + 1;
    static constexpr int side = tile_side + 2 * halo;

    enum class Kind : std::uint8_t { unknown, dry, wet };

    template <class T>
    using Values = std::array<T, std::size_t{side} * side>;

    /// Of a texel of the tile.
    static int index(int column, int row) { return (row + halo) * side + column + halo; }

    void look(const LiveWater& live, const Backdrop& backdrop, Moment moment, GridPlace square);

    Values<Kind> kind;
    Values<std::int32_t> block; // LiveBlock::none where it is not live
    Values<std::uint32_t> cell;
    Values<float> floor_m;
    Values<float> level_m;      // on dry cells, that of the nearest water
    Values<glm::vec2> flow_mps; // of live cells: the mean over the water above the floor
    Values<float> away_cells;   // from the shore, up to `reach`
};

} // namespace tarn
