// As in the solver, only correctly rounded operations are used.
#include "world/live/survey.hpp"

#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#define HWY_COMPILE_ALL_ATTAINABLE
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "world/live/survey.cpp"
#include <hwy/foreach_target.h>

#include "shallow/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tarn::HWY_NAMESPACE {
namespace {

constexpr float white_life_s = 2.5F;
constexpr float white_loss_per_s = 0.02F; // besides, so that it ends

/// From 0 at `from` to 1 at `to`.
HWY_INLINE Real ramp(float from, float to, Real value) {
    return hn::Min(positive((value - all(from)) * all(1 / (to - from))), all(1));
}

/// Water breaks where it is squeezed or lifted about as fast as its own waves run, which marks a front, a
/// bore and a jump. It is partly white wherever it outruns them.
HWY_INLINE Real breaking(Real wave_mps, Real speed_mps, Real squeeze_mps, Real lift_mps) {
    constexpr float outrunning_share = 0.42F;
    const Real slowness = all(1) / (wave_mps + all(0.3F));
    const Real bore = ramp(0.05F, 0.3F, hn::Max(squeeze_mps, lift_mps) * slowness);
    const Real rapid = ramp(0.55F, 1.3F, speed_mps * slowness) * all(outrunning_share);
    return hn::Max(bore, rapid) * ramp(0.3F, 1.5F, speed_mps);
}

} // namespace

BlockSurvey survey_cells(const LiveBlock& block, float time_s, float step_s, LiveGrid& grid) {
    const float* const depths = grid.water.depth_m.data();
    const float* const leads = grid.water.lead_m.data();
    const float* const east = grid.water.speed_mps[0].data();
    const float* const south = grid.water.speed_mps[1].data();
    const float* const floors = grid.floor_m.data();
    float* const whites = grid.white.data();
    float* const greatest_depths = grid.greatest_m.data();
    float* const arrivals = grid.arrival_s.data();
    float* const wet_times = grid.wet_until_s.data();
    const float lift_per_lead = step_s > 0 ? 1 / (lead_steps * step_s) : 0;
    Real signal = all(0);
    Real change = all(0);
    Real highest = all(no_height_m);
    for (int row = 0; row < LiveBlock::side; ++row) {
        const std::size_t first = block.cell(0, row);
        const std::size_t first_above = std::size_t{grid.water.links[block.run(row)].north} * run_cells;
        for (std::size_t lane = 0; lane < run_cells; lane += hn::Lanes(Floats())) {
            const std::size_t cell = first + lane;
            const Real depth = load(depths + cell);
            const Real lead = load(leads + cell);
            const Real to_east = load(east + cell);
            const Real from_west = load(east + cell - 1);
            const Real to_south = load(south + cell);
            const Real from_north = load(south + first_above + lane);
            const Real speed = hn::Max(hn::Max(hn::Abs(to_east), hn::Abs(from_west)),
                                       hn::Max(hn::Abs(to_south), hn::Abs(from_north)));
            const Real wave = hn::Sqrt(all(gravity) * depth);
            signal = hn::Max(signal, wave * all(std::numbers::sqrt2_v<float>) + (speed + speed));
            change = hn::Max(change, hn::Abs(lead));

            const auto is_wet = depth > all(wetting_depth_m);
            highest = hn::Max(highest, hn::IfThenElse(depth > all(film_m), load(floors + cell) + depth, highest));
            store(hn::Max(load(greatest_depths + cell), depth), greatest_depths + cell);
            const Real arrival = load(arrivals + cell);
            store(hn::IfThenElse(depth >= all(arrival_depth_m), hn::Min(arrival, all(time_s)), arrival),
                  arrivals + cell);
            store(hn::IfThenElse(is_wet, all(time_s), load(wet_times + cell)), wet_times + cell);

            const Real left = positive(load(whites + cell) * all(1 - step_s / white_life_s) -
                                       all(white_loss_per_s * step_s));
            const Real fresh = breaking(wave, speed, (from_west - to_east) + (from_north - to_south),
                                        lead * all(lift_per_lead));
            store(hn::IfThenElseZero(is_wet, hn::Max(left, fresh)), whites + cell);
        }
    }
    return {greatest(signal), greatest(change) / lead_steps, greatest(highest) + 0.0F};
}

} // namespace tarn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tarn {

HWY_EXPORT(survey_cells);

BlockSurvey survey_block(const LiveBlock& block, float time_s, float step_s, LiveGrid& grid) {
    return HWY_DYNAMIC_DISPATCH(survey_cells)(block, time_s, step_s, grid);
}

} // namespace tarn
#endif
