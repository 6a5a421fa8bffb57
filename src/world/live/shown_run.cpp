#include "world/live/shown_run.hpp"

#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#define HWY_COMPILE_ALL_ATTAINABLE
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "world/live/shown_run.cpp"
#include <hwy/foreach_target.h>

#include "shallow/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tarn::HWY_NAMESPACE {

void show_lanes(const LiveGrid& grid, float step_share, ShownRun& run) {
    const WaterGrid& water = grid.water;
    const auto between = [&](const CellValues& values, int part, std::size_t cell) HWY_ATTR {
        const Real now = load(&values[cell]);
        return now + (load(&grid.step_before[part][cell]) - now) * all(1 - step_share);
    };
    for (std::size_t lane = 0; lane < run_cells; lane += hn::Lanes(Floats())) {
        const std::size_t cell = run.first_cell + lane;
        const Real depth = between(water.depth_m, 0, cell);
        store(depth, &run.depth_m[lane]);
        for (const int axis : {0, 1}) {
            const std::size_t behind = axis == 0 ? cell - 1 : water.north(run.first_cell) + lane;
            const Real fluxes = between(water.flux_m2s[axis], 1 + axis, cell) +
                                between(water.flux_m2s[axis], 1 + axis, behind);
            const Real mean = fluxes / (all(2) * hn::Max(depth, all(film_m)));
            const Real faces = hn::Max(hn::Abs(load(&water.speed_mps[axis][cell])),
                                       hn::Abs(load(&water.speed_mps[axis][behind])));
            const Real most = all(cell_flow_slack_mps) + all(cell_flow_gain) * faces;
            store(hn::Min(hn::Max(mean, hn::Neg(most)), most), &run.flow_mps[axis][lane]);
        }
    }
}

} // namespace tarn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tarn {

HWY_EXPORT(show_lanes);

void show_run(const LiveGrid& grid, float step_share, ShownRun& run) {
    HWY_DYNAMIC_DISPATCH(show_lanes)(grid, step_share, run);
}

} // namespace tarn
#endif
