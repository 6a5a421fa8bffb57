// Which blocks of live water are stepped.
#include "world/live/floor.hpp"
#include "world/live/water.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

constexpr int side = LiveBlock::side;

// A block has settled when a second changes none of its cells by more than these.
constexpr float calm_depth_m = 1e-4F;
constexpr float calm_flux_m2s = 1e-4F; // and as much again for each metre of depth

// A current sleeps with its fluxes as they are. Any ripple left in them would pile water up, which would make
// a larger ripple when it woke. This is for each m²/s, and one more.
constexpr float steady_flux_m2s = 5e-7F;

constexpr float still_flux_m2s = 2e-4F; // as `calm_flux_m2s`; where all are under it, the water is stopped
constexpr double most_owed_m = 5e-4;    // to a cell, before its block wakes

} // namespace

void LiveWater::stir(int block) {
    clocks[block].restless_until = step + live_steps_a_second;
    for (const int near : grid.layout.blocks[block].around) {
        if (near != LiveBlock::none && !is_awake(near)) {
            wake(near);
        }
    }
}

void LiveWater::stir(const CellBox& box) {
    for_blocks_in(grid.layout, box, [&](int block) { stir(block); });
}

void LiveWater::wake(int block) {
    const LiveBlock& cells = grid.layout.blocks[block];
    BlockClock& clock = clocks[block];
    const auto slept_s = static_cast<float>(time_s_ - clock.slept_s);
    if (clock.alarm != BlockClock::never) {
        const auto rises = rises_mps(block);
        cells.for_each([&](std::uint32_t cell, glm::ivec2 place) {
            const glm::ivec2 own = place - cells.corner;
            float& depth_m = grid.water.depth_m[cell];
            float& error_m = grid.water.depth_error_m[cell];
            const float change_m = rises[own.y * side + own.x] * slept_s + error_m;
            const float next_m = std::max(0.0F, depth_m + change_m);
            error_m = change_m - (next_m - std::exchange(depth_m, next_m));
        });
    }
    grid.remember(cells, grid.last_judged);
    clock.is_awake = 1;
    clock.alarm = BlockClock::never;
    clock.slept_s = 0;
    awake_.push_back(block);
}

void LiveWater::ring_alarms() {
    if (step < next_alarm_) {
        return;
    }
    next_alarm_ = BlockClock::never;
    for (int block = 0; block < std::ssize(clocks); ++block) {
        if (clocks[block].alarm <= step) {
            stir(block);
        }
        next_alarm_ = std::min(next_alarm_, clocks[block].alarm);
    }
}

bool LiveWater::has_changed(const LiveBlock& block) const {
    const WaterGrid& water = grid.water;
    const auto& [depths_m, east_m2s, south_m2s] = grid.last_judged;
    for (int row = 0; row < side; ++row) {
        int changed = 0;
        for (std::size_t cell = block.cell(0, row); cell <= block.cell(side - 1, row); ++cell) {
            const float flux_m2s = std::abs(water.flux_m2s[0][cell] - east_m2s[cell]) +
                                   std::abs(water.flux_m2s[1][cell] - south_m2s[cell]);
            const float room = 1 + water.depth_m[cell];
            const float current_m2s = std::abs(east_m2s[cell]) + std::abs(south_m2s[cell]);
            const float most_m2s = current_m2s < 2 * still_flux_m2s * room
                                       ? calm_flux_m2s * room
                                       : steady_flux_m2s * (1 + current_m2s);
            changed += static_cast<int>(std::abs(water.depth_m[cell] - depths_m[cell]) > calm_depth_m) +
                       static_cast<int>(flux_m2s > most_m2s);
        }
        if (changed > 0) {
            return true;
        }
    }
    return false;
}

/// A block sleeps once it and all around it have settled.
void LiveWater::judge() {
    for (const int block : awake_) {
        if (clocks[block].restless_until <= step && has_changed(grid.layout.blocks[block])) {
            clocks[block].restless_until = step + 1;
        }
        grid.remember(grid.layout.blocks[block], grid.last_judged);
    }
    std::ranges::sort(awake_);
    const auto is_restless = [&](int block) {
        return block != LiveBlock::none && clocks[block].restless_until > step;
    };
    std::vector<int> settled;
    for (const int block : std::vector(awake_)) {
        const auto& around = grid.layout.blocks[block].around;
        if (std::ranges::none_of(around, is_restless)) {
            settled.push_back(block);
        } else if (is_restless(block)) {
            const std::int64_t until = clocks[block].restless_until;
            stir(block);
            clocks[block].restless_until = until;
        }
    }
    for (const int block : settled) {
        stop_if_still(block);
    }
    for (const int block : settled) {
        fall_asleep(block);
    }
    std::erase_if(awake_, [&](int block) { return !is_awake(block); });
}

/// Faces that it shares with a sleeper are left, as that counts on them.
void LiveWater::stop_if_still(int block) {
    const LiveBlock& cells = grid.layout.blocks[block];
    const WaterGrid& water = grid.water;
    const auto for_faces = [&](const auto& visit) {
        cells.for_each([&](std::uint32_t cell, glm::ivec2 place) {
            const std::array faces{cell, cell, cell - 1, water.north(cell)};
            for (int way = 0; way < std::ssize(four_ways); ++way) {
                const int beyond = cells.beside((place - cells.corner + four_ways[way] + side) / side - 1);
                if (is_awake(beyond)) {
                    visit(way % 2, faces[way], water.depth_m[cell]);
                }
            }
        });
    };
    bool is_still = !sources_.has_any(block);
    for_faces([&](int axis, std::uint32_t face, float depth_m) {
        is_still = is_still && std::abs(water.flux_m2s[axis][face]) < still_flux_m2s * (1 + depth_m);
    });
    if (is_still) {
        for_faces([&](int axis, std::uint32_t face, float /*depth_m*/) { grid.set_face(axis, face, 0, 0); });
    }
}

void LiveWater::fall_asleep(int block) {
    const LiveBlock& cells = grid.layout.blocks[block];
    WaterGrid& water = grid.water;
    for (int row = 0; row < side; ++row) {
        for (std::uint32_t cell = cells.cell(0, row); cell <= cells.cell(side - 1, row); ++cell) {
            water.lead_m[cell] = 0;
            for (const int axis : {0, 1}) {
                grid.set_face(axis, cell, water.speed_mps[axis][cell], water.flux_m2s[axis][cell]);
            }
        }
    }
    grid.remember(cells, grid.step_before);
    float fastest_mps = 0;
    for (const float rise_mps : rises_mps(block)) {
        fastest_mps = std::max(fastest_mps, std::abs(rise_mps));
    }
    constexpr double most_steps = 1e15;
    BlockClock& clock = clocks[block];
    clock.is_awake = 0;
    clock.slept_s = time_s_;
    if (fastest_mps > 0) {
        clock.alarm =
            step + 1 +
            static_cast<std::int64_t>(std::min(live_steps_a_second * most_owed_m / fastest_mps, most_steps));
    }
    next_alarm_ = std::min(next_alarm_, clock.alarm);
    touch(block);
}

LiveWater::BlockCells LiveWater::rises_mps(int block) const {
    const LiveBlock& cells = grid.layout.blocks[block];
    const auto& [east, south] = grid.water.flux_m2s;
    const auto cell_m = static_cast<float>(grid.layout.frame.cell_m);
    BlockCells rises{};
    const auto slot = [&](std::uint32_t cell) -> float& {
        return rises[(cell / run_cells - cells.first_run) / cells.stride * side + cell % run_cells];
    };
    cells.for_each([&](std::uint32_t cell, glm::ivec2) {
        slot(cell) = ((east[cell - 1] - east[cell]) + (south[grid.water.north(cell)] - south[cell])) / cell_m;
    });
    sources_.for_each(block, grid, [&](std::uint32_t cell, float rate_mps) { slot(cell) += rate_mps; });
    return rises;
}

void LiveWater::touch(int block) {
    if (!is_touched_[block]) {
        is_touched_[block] = true;
        touched_.push_back(block);
    }
}

std::vector<int> LiveWater::take_touched() {
    for (const int block : awake_) {
        touch(block);
    }
    for (const int block : touched_) {
        is_touched_[block] = false;
    }
    return std::exchange(touched_, {});
}

double LiveWater::volume_m3() const {
    double sum_m = 0;
    for (int block = 0; block < std::ssize(clocks); ++block) {
        grid.layout.blocks[block].for_each([&](std::uint32_t cell, glm::ivec2) {
            sum_m += double{grid.water.depth_m[cell]} + grid.water.depth_error_m[cell];
        });
        if (clocks[block].alarm != BlockClock::never) {
            for (const float rise_mps : rises_mps(block)) {
                sum_m += rise_mps * (time_s_ - clocks[block].slept_s);
            }
        }
    }
    return sum_m * grid.layout.frame.cell_m * grid.layout.frame.cell_m;
}

} // namespace tarn
