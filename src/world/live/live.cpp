#include "world/live/live.hpp"

#include "core/try.hpp"
#include "world/live/floor.hpp"
#include "world/live/start.hpp"
#include "world/parts.hpp"

#include <fmt/core.h>

#include <cmath>

namespace tarn {

std::int64_t step_at(double time_s) {
    constexpr double rounding = 1e-4; // of a step, which a host's sum of frame times may be past one
    return static_cast<std::int64_t>(std::max(std::ceil(time_s * live_steps_a_second - rounding), 0.0));
}

Result<LiveGrid> lay_grid(World::Parts& parts, std::span<const RegionSetup> regions, const Tasks& tasks) {
    const WorldInfo& info = parts.resident->index.info;
    if (info.bodies.size() > most_bodies_with_live) {
        return Error{fmt::format("the world has {} bodies of water, and with live water may have {}",
                                 info.bodies.size(), most_bodies_with_live)};
    }
    const std::size_t water_count = parts.current()->waters->size();
    for (const RegionSetup& region : regions) {
        if ((region.water == usual_water ? 0 : region.water) >= water_count) {
            return Error{fmt::format("must be one of the world's {} waters; add one first", water_count), "",
                         0, "water"};
        }
    }
    TARN_ASSIGN(LiveLayout layout, LiveLayout::create(CellFrame(info), regions));
    const std::scoped_lock lock(parts.loading);
    TARN_ASSIGN(BakedSquares baked,
                BakedSquares::read(parts.resident, parts.loader.reader, layout.squares,
                                   parts.live ? &parts.live->water.grid.baked : nullptr, tasks));
    return LiveGrid(std::move(layout), std::move(baked), regions);
}

Result<void> make_live(World::Parts& parts, LiveSetup setup, const Terrain* ground, const Tasks& tasks) {
    LiveWater* earlier =
        parts.live && !parts.live->water.setup.regions.empty() ? &parts.live->water : nullptr;
    TARN_ASSIGN(LiveGrid grid, lay_grid(parts, setup.regions, tasks));
    TARN_TRY(take_ground(earlier != nullptr ? &earlier->grid : nullptr, ground, grid));
    const Tides& tides = parts.changes.tides;
    const std::int64_t step = earlier != nullptr ? earlier->step : step_at(tides.time_s);
    const std::shared_ptr<const LevelChanges> levels = tides.levels_at(*parts.resident, time_of_step(step));
    stand_props(parts.resident->index.info, grid);
    lay_floor(setup.obstacles, grid);
    start_as_baked(setup, time_of_step(step), levels.get(), grid);
    if (earlier != nullptr) {
        earlier->stir(earlier->grid.layout.bounds);
        carry_over(earlier->grid, grid);
    }
    LiveWater water(*parts.resident, std::move(setup), std::move(grid), step);
    water.begin(levels.get(), earlier);
    parts.live = std::make_shared<Live>(*parts.resident, std::move(water));
    return show_live(parts, tasks);
}

LiveShown live_at(World::Parts& parts, double time_s, const std::shared_ptr<const LevelChanges>& levels,
                  const Tasks& tasks) {
    return parts.live
               ? parts.live->display.show(parts.live->water, time_s, levels, parts.last_live_tile, tasks)
               : LiveShown{};
}

Result<void> show_live(World::Parts& parts, const Tasks& tasks) {
    const std::shared_ptr<const WorldState> state = parts.current();
    const LiveShown shown = live_at(parts, parts.changes.tides.time_s, state->levels, tasks);
    return parts.edit([&](WorldState& next) -> Result<void> {
        next.set_live(shown);
        return {};
    });
}

Result<void> step_live(World::Parts& parts, double time_s, const Tasks& tasks) {
    LiveWater& water = parts.live->water;
    const std::int64_t last = step_at(time_s);
    if (water.setup.regions.empty() || last <= water.step) {
        return {};
    }
    if (time_of_step(last - water.step) > longest_live_advance_s) {
        return Error{fmt::format("is {} s, and live water at {:g} s may be stepped {} s further in one call",
                                 time_s, time_of_step(water.step), longest_live_advance_s),
                     "", 0, "time_s"};
    }
    const Tides& tides = parts.changes.tides;
    const std::shared_ptr<const LevelChanges> standing = parts.current()->levels;
    while (water.step < last) {
        water.follow_levels(
            tides.rises_m.empty() ? standing : tides.levels_at(*parts.resident, time_of_step(water.step)));
        water.take_step(water.step + 1 == last, tasks);
    }
    return {};
}

} // namespace tarn
