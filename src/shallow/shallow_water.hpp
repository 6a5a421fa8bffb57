// The shallow-water equations on a sparse staggered grid (Stelling and Duinmeijer 2003).
#pragma once

#include "shallow/cell_values.hpp"

#include <tarn/tasks.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace tarn {

inline constexpr std::uint32_t run_cells = 16;

/// The grid is stored as runs of cells from west to east. Neighbours in a row are neighbours in memory.
/// The first two runs and the last are walls, and the second stands for every run that is not stored.
struct RunLinks {
    std::uint32_t north = 1;
    std::uint32_t south = 1;
};

/// The rise of the bed at a face that no water crosses.
inline constexpr float wall_m = 1e6F;

inline constexpr float film_m = 1e-3F; // thinner water does not move

/// Water feels the level that the surface will have this much of a step later. Without that, a current
/// amplifies the ripples that it carries; a quarter of its own Courant number is enough. Steady flow has no
/// lead.
inline constexpr float lead_steps = 0.125F;

struct RunBed {
    float manning_n = 0;
    float lowest_m = 0; // on either side of its faces; only StepSize::head_m needs it
};

/// A cell holds its depth, and the values at its east face (index 0) and its south face (index 1).
/// No height is stored, only differences, so single precision serves at any altitude.
struct WaterGrid {
    using Faces = std::array<CellValues, 2>;

    explicit WaterGrid(std::vector<RunLinks> run_links);

    /// Makes room for `survey_water`.
    void keep_sums();

    /// After `push_runs`, so that the next faces are the present ones.
    void swap_faces();

    std::vector<RunLinks> links;
    std::vector<RunBed> beds;
    Faces rise_m;
    CellValues depth_m;
    CellValues depth_error_m; // what rounding has dropped, or a trickle could never fill a pond
    CellValues lead_m;        // a part of the last step's change in depth; 0 wherever the depth is held
    Faces speed_mps, next_speed_mps;
    Faces flux_m2s, next_flux_m2s;
    CellValues depth_sum_m;
    Faces flux_sum_m2s;
    CellValues fastest_mps; // for each run, its quickest signal; 0 where it is dry

    [[nodiscard]] std::uint32_t north(std::uint32_t cell) const {
        return links[cell / run_cells].north * run_cells + cell % run_cells;
    }
    [[nodiscard]] std::uint32_t south(std::uint32_t cell) const {
        return links[cell / run_cells].south * run_cells + cell % run_cells;
    }
    /// The cell on the other side of this one's east (0) or south (1) face.
    [[nodiscard]] std::uint32_t across(int axis, std::uint32_t cell) const {
        return axis == 0 ? cell + 1 : south(cell);
    }
};

struct StepSize {
    float seconds = 0;
    float cell_m = 1;
    float most_cells = 0.9F;                               // that water moves in it
    float head_m = std::numeric_limits<float>::infinity(); // no water is faster than a fall from here
};

using Runs = std::span<const std::uint32_t>;

/// Finds the next speeds and fluxes of some runs. Threads may take different runs at once, as for the next.
void push_runs(WaterGrid& grid, Runs runs, StepSize step);
void move_runs(WaterGrid& grid, Runs runs, StepSize step);

/// A cell's flow is its mean flux over its depth, unless that would make a film outrun the water around it.
/// The limit is this much, and so many times the speed at the faster of two opposite faces.
inline constexpr float cell_flow_slack_mps = 0.1F;
inline constexpr float cell_flow_gain = 1.25F;

/// Moves the speeds and fluxes on by one step.
void push_water(WaterGrid& grid, Runs runs, StepSize step, const Tasks& tasks);

/// Moves the depths on by one step.
void move_water(WaterGrid& grid, Runs runs, StepSize step, const Tasks& tasks);

/// Adds the state to the sums, and sets `fastest_mps`.
void survey_water(WaterGrid& grid, Runs runs, const Tasks& tasks);

} // namespace tarn
