// A world's live water, and how it is made, saved and shown.
#pragma once

#include "world/live/display.hpp"

#include <tarn/world.hpp>

namespace tarn {

struct Live {
    Live(const Resident& resident, LiveWater stepped) : water(std::move(stepped)), display(resident, water) {}

    LiveWater water;
    LiveDisplay display;
};

/// The step that has been taken last once the clock is at `time_s`.
std::int64_t step_at(double time_s);

// These are called with `simulating` held.

/// The cells of some regions, dry and without ground. It takes `loading`.
Result<LiveGrid> lay_grid(World::Parts& parts, std::span<const RegionSetup> regions, const Tasks& tasks);

/// Replaces the live water by that of `setup`, which keeps what was live before. `ground` may be null.
Result<void> make_live(World::Parts& parts, LiveSetup setup, const Terrain* ground, const Tasks& tasks);

LiveShown live_at(World::Parts& parts, double time_s, const std::shared_ptr<const LevelChanges>& levels,
                  const Tasks& tasks);

/// Publishes it after a change.
Result<void> show_live(World::Parts& parts, const Tasks& tasks = {});

/// Steps it up to `time_s`.
Result<void> step_live(World::Parts& parts, double time_s, const Tasks& tasks);

} // namespace tarn
