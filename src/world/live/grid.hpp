// Live water's cells: the solver's own values, the ground under them, and the marks that the water leaves.
#pragma once

#include "world/live/baked_squares.hpp"

namespace tarn {

inline constexpr float shown_depth_m = 0.005F; // thinner water is wet ground
inline constexpr float no_height_m = -1e30F;

/// Heights are kept in these steps, as the bake's are, so that still water is level to the last bit.
inline float in_height_steps(double height_m) {
    constexpr double steps_a_metre = 1024;
    return static_cast<float>(std::floor(height_m * steps_a_metre + 0.5) / steps_a_metre);
}

struct LiveGrid {
    using Cells = CellValues;

    /// Depths, and fluxes through the east and the south faces, as they once were.
    using Memory = std::array<Cells, 3>;

    /// Dry, with its props and no ground yet.
    LiveGrid(LiveLayout cells, BakedSquares squares, std::span<const RegionSetup> regions);

    /// Calls visit(grid.array...) for each array that a saved state holds. The rest follow from those.
    template <class Visit>
    static void for_saved(const Visit& visit, auto&... grids) {
        visit(grids.natural_m...);
        visit(grids.raised_m...);
        visit(grids.water.depth_m...);
        visit(grids.water.depth_error_m...);
        visit(grids.water.lead_m...);
        visit(grids.white...);
        visit(grids.greatest_m...);
        visit(grids.arrival_s...);
        visit(grids.wet_until_s...);
        for (const int axis : {0, 1}) {
            visit(grids.water.speed_mps[axis]...);
            visit(grids.water.flux_m2s[axis]...);
        }
        for (const int part : {0, 1, 2}) {
            visit(grids.step_before[part]...);
            visit(grids.last_judged[part]...);
        }
    }

    [[nodiscard]] float ground_m(std::uint32_t cell) const {
        return natural_m[cell] + (raised_m[cell] == 0 ? 0 : in_height_steps(raised_m[cell]));
    }
    [[nodiscard]] double level_m(std::uint32_t cell) const {
        return double{floor_m[cell]} + water.depth_m[cell];
    }

    /// Gives the faces of a block and its runs the floor's slopes.
    void fit_faces(const LiveBlock& block);

    /// In both of the solver's buffers, so that it stays while nothing steps it.
    void set_face(int axis, std::uint32_t face, float speed_mps, float flux_m2s);

    void remember(const LiveBlock& block, Memory& memory) const;

    /// Takes the water out of the cells of a block that are not inside.
    void clear_outside(const LiveBlock& block);

    [[nodiscard]] std::size_t bytes() const;

    LiveLayout layout;
    BakedSquares baked;
    WaterGrid water;
    Cells natural_m;     // the ground as it was baked or given
    Cells raised_m;      // over that, by the game; not in steps, so that small changes add up
    Cells props_m;       // the top of any prop
    Cells floor_m;       // the highest of the ground, props and obstacles
    Cells white;         // 0 to 1
    Cells carried_white; // within a step
    Cells greatest_m;
    Cells arrival_s;
    Cells wet_until_s;
    Memory step_before;
    Memory last_judged;
};

} // namespace tarn
