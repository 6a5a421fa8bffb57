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

constexpr float white_life_s = 3;
constexpr float white_loss_per_s = 0.02F; // besides, so that it ends
constexpr float slowest_white_mps = 0.3F;

/// From 0 at `from` to 1 at `to`.
HWY_INLINE Real ramp(float from, float to, Real value) {
    return hn::Min(positive((value - all(from)) * all(1 / (to - from))), all(1));
}

/// Water breaks where it is squeezed or lifted about as fast as its own waves run, which marks a front, a
/// bore and a jump. It is partly white wherever it outruns them.
HWY_INLINE Real breaking(Real wave_mps, Real speed_mps, Real squeeze_mps, Real lift_mps) {
    constexpr float outrunning_share = 0.3F;
    const Real slowness = all(1) / (wave_mps + all(0.3F));
    const Real bore = ramp(0.05F, 0.3F, hn::Max(squeeze_mps, lift_mps) * slowness);
    const Real rapid = ramp(0.55F, 1.3F, speed_mps * slowness) * all(outrunning_share);
    return hn::Max(bore, rapid) * ramp(slowest_white_mps, 1.5F, speed_mps);
}

/// The greatest so far, in each lane.
struct Extremes {
    Real signal_mps, lead_m, level_m, white;
};

struct Surveyor {
    Surveyor(float now_s, float step, const CellValues& white_before, LiveGrid& grid)
        : depths(grid.water.depth_m.data()), leads(grid.water.lead_m.data()),
          east(grid.water.speed_mps[0].data()), south(grid.water.speed_mps[1].data()),
          floors(grid.floor_m.data()), old_whites(white_before.data()), whites(grid.white.data()),
          greatest_depths(grid.greatest_m.data()), arrivals(grid.arrival_s.data()),
          wet_times(grid.wet_until_s.data()), time_s(now_s), step_s(step),
          lift_per_lead(step > 0 ? 1 / (lead_steps * step) : 0), white_kept(1 - step / white_life_s) {}

    /// Cells that were deep and stay so have no time to note, which spares the cache two arrays.
    HWY_INLINE void note_times(std::size_t cell, Real depth, Real lead) const {
        const Real before = depth - lead * all(1 / lead_steps);
        const auto stays_deep = hn::Min(depth, before) > all(2 * arrival_depth_m);
        if (step_s > 0 && hn::AllTrue(Floats(), stays_deep)) {
            return;
        }
        const Real arrival = load(arrivals + cell);
        store(hn::IfThenElse(depth >= all(arrival_depth_m), hn::Min(arrival, all(time_s)), arrival),
              arrivals + cell);
        const auto is_noted = hn::AndNot(stays_deep, hn::Max(depth, before) > all(wetting_depth_m));
        store(hn::IfThenElse(is_noted, all(time_s), load(wet_times + cell)), wet_times + cell);
    }

    HWY_INLINE void survey(std::size_t cell, std::size_t above, Extremes& most) const {
        const Real depth = load(depths + cell);
        const Real lead = load(leads + cell);
        const Real to_east = load(east + cell);
        const Real from_west = load(east + cell - 1);
        const Real to_south = load(south + cell);
        const Real from_north = load(south + above);
        const Real speed = hn::Max(hn::Max(hn::Abs(to_east), hn::Abs(from_west)),
                                   hn::Max(hn::Abs(to_south), hn::Abs(from_north)));
        const Real wave = hn::Sqrt(all(gravity) * depth);
        store(hn::Max(load(greatest_depths + cell), depth), greatest_depths + cell);
        note_times(cell, depth, lead);

        const Real left =
            positive(load(old_whites + cell) * all(white_kept) - all(white_loss_per_s * step_s));
        const Real squeeze = (from_west - to_east) + (from_north - to_south);
        const Real fresh = hn::AllTrue(Floats(), speed < all(slowest_white_mps))
                               ? all(0)
                               : breaking(wave, speed, squeeze, lead * all(lift_per_lead));
        const Real white = hn::IfThenElseZero(depth > all(wetting_depth_m), hn::Max(left, fresh));
        store(white, whites + cell);
        most = {hn::Max(most.signal_mps, wave * all(std::numbers::sqrt2_v<float>) + (speed + speed)),
                hn::Max(most.lead_m, hn::Abs(lead)),
                hn::Max(most.level_m,
                        hn::IfThenElse(depth > all(film_m), load(floors + cell) + depth, most.level_m)),
                hn::Max(most.white, white)};
    }

    const float *depths, *leads, *east, *south, *floors, *old_whites;
    float *whites, *greatest_depths, *arrivals, *wet_times;
    float time_s, step_s, lift_per_lead, white_kept;
};

} // namespace

void carry_cells(Runs runs, StepSize step, LiveGrid& grid) {
    const float* const whites = grid.white.data();
    const float* const east = grid.water.speed_mps[0].data();
    const float* const south = grid.water.speed_mps[1].data();
    for (const std::size_t run : runs) {
        const RunLinks links = grid.water.links[run];
        for (std::size_t lane = 0; lane < run_cells; lane += hn::Lanes(Floats())) {
            const std::size_t cell = run * run_cells + lane;
            const std::size_t above = std::size_t{links.north} * run_cells + lane;
            const std::size_t below = std::size_t{links.south} * run_cells + lane;
            const Real white = load(whites + cell);
            const auto brought = [&](Real inwards_mps, std::size_t from) HWY_ATTR {
                return positive(inwards_mps) * (load(whites + from) - white);
            };
            const Real gain =
                (brought(load(east + cell - 1), cell - 1) + brought(hn::Neg(load(east + cell)), cell + 1)) +
                (brought(load(south + above), above) + brought(hn::Neg(load(south + cell)), below));
            store(hn::Min(white + gain * all(step.seconds / step.cell_m), all(1)), &grid.carried_white[cell]);
        }
    }
}

void survey_cells(std::span<const int> blocks, float time_s, float step_s, const CellValues& white_before,
                  LiveGrid& grid, std::span<BlockSurvey> surveys) {
    const Surveyor surveyor(time_s, step_s, white_before, grid);
    const std::span<const LiveBlock> laid = grid.layout.blocks;
    const std::span<const RunLinks> links = grid.water.links;
    std::array<Extremes, most_surveyed_blocks> most; // NOLINT(*-member-init)
    for (std::size_t at = 0; at < blocks.size(); ++at) {
        most[at] = {all(0), all(0), all(no_height_m), all(0)};
    }
    for (int row = 0; row < LiveBlock::side; ++row) {
        for (std::size_t at = 0; at < blocks.size(); ++at) {
            const LiveBlock& block = laid[blocks[at]];
            const std::size_t run = block.run(row);
            for (std::size_t lane = 0; lane < run_cells && block.inside[row] != 0;
                 lane += hn::Lanes(Floats())) {
                surveyor.survey(run * run_cells + lane, std::size_t{links[run].north} * run_cells + lane,
                                most[at]);
            }
        }
    }
    for (std::size_t at = 0; at < blocks.size(); ++at) {
        surveys[blocks[at]] = {greatest(most[at].signal_mps), greatest(most[at].lead_m) / lead_steps,
                               greatest(most[at].level_m) + 0.0F, greatest(most[at].white) > 0};
    }
}

} // namespace tarn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tarn {

HWY_EXPORT(carry_cells);
HWY_EXPORT(survey_cells);

void carry_white(Runs runs, StepSize step, LiveGrid& grid) {
    HWY_DYNAMIC_DISPATCH(carry_cells)(runs, step, grid);
}

void survey_blocks(std::span<const int> blocks, float time_s, float step_s, const CellValues& white_before,
                   LiveGrid& grid, std::span<BlockSurvey> surveys) {
    HWY_DYNAMIC_DISPATCH(survey_cells)(blocks, time_s, step_s, white_before, grid, surveys);
}

} // namespace tarn
#endif
