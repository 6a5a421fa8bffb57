// A row of a block, between two steps.
#pragma once

#include "world/live/grid.hpp"

namespace tarn {

struct ShownRun {
    using Lanes = std::array<float, run_cells>;

    std::uint32_t first_cell = 0;
    Lanes depth_m{};
    std::array<Lanes, 2> flow_mps{}; // the mean over the water above the floor
};

/// Fills a run from its `first_cell`. `step_share` is of the way from the step before to the last.
void show_run(const LiveGrid& grid, float step_share, ShownRun& run);

} // namespace tarn
