// Only correctly rounded operations are used, and none is fused, so every CPU gives the same bits.
#include "shallow/shallow_water.hpp"

#include <algorithm>

// A struct cannot hold the vectors of SVE or RISC-V, whose size is not known when compiling.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#define HWY_COMPILE_ALL_ATTAINABLE
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shallow/shallow_water.cpp"
#include <hwy/foreach_target.h>

#include "shallow/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tarn::HWY_NAMESPACE {
namespace {

/// Within 2e-5: a guess from the exponent's bits, then two of Newton's steps.
HWY_INLINE Real inverse_cube_root(Real value) {
    const hn::RebindToSigned<Floats> integers;
    const Real bits = hn::ConvertTo(Floats(), hn::BitCast(integers, value));
    Real root = hn::BitCast(Floats(), hn::ConvertTo(integers, all(0x54a23280P0F) - bits * all(1.0F / 3)));
    const Real third = value * all(1.0F / 3);
    for (int round = 0; round < 2; ++round) {
        root = root * (all(4.0F / 3) - third * root * (root * root));
    }
    return root;
}

/// Cells around a face, named as if the face's own axis were the way forward.
struct Stencil {
    std::size_t here, behind, ahead, left, right, ahead_left;
};

struct Axis {
    const float* depth;
    const float* lead;
    const float* rise;
    const float* speed;
    const float* flux;
    const float* cross_speed;
    const float* cross_flux;
    float* next_speed;
    float* next_flux;
};

Axis axis_of(WaterGrid& grid, int axis) {
    return {grid.depth_m.data(),
            grid.lead_m.data(),
            grid.rise_m[axis].data(),
            grid.speed_mps[axis].data(),
            grid.flux_m2s[axis].data(),
            grid.speed_mps[1 - axis].data(),
            grid.flux_m2s[1 - axis].data(),
            grid.next_speed_mps[axis].data(),
            grid.next_flux_m2s[axis].data()};
}

/// What a step is for one run.
struct RunStep {
    float per_cell; // s/m
    float drag;
    float fastest_mps;
};

RunStep step_on(RunBed bed, StepSize step) {
    const float per_cell = step.seconds / step.cell_m;
    const float falling_mps = std::sqrt(2 * gravity * std::max(step.head_m - bed.lowest_m, 0.0F));
    return {per_cell, step.seconds * gravity * bed.manning_n * bed.manning_n,
            std::max(std::min(step.most_cells / per_cell, falling_mps), film_m)};
}

/// Of the depth at a face.
HWY_INLINE Real inverse_root_between(const float* depths, std::size_t here, std::size_t ahead) {
    return inverse_cube_root(hn::Max((load(depths + here) + load(depths + ahead)) * all(0.5F), all(film_m)));
}

HWY_INLINE void push_face(const Axis& axis, const Stencil& at, Real root, RunStep step) {
    const Real depth = load(axis.depth + at.here);
    const Real depth_ahead = load(axis.depth + at.ahead);
    const Real rise = load(axis.rise + at.here);
    const Real speed = load(axis.speed + at.here);
    const Real flux = load(axis.flux + at.here);
    const Real per_depth = root * root * root;

    // Water that enters brings its speed, which conserves momentum. A closed face brings none, or the steps
    // of a slanting bank would act as friction.
    Real inflow = all(0);
    Real brought = all(0);
    const auto enter = [&](Real twice_flux, std::size_t from) HWY_ATTR {
        const Real its_speed = load(axis.speed + from);
        const Real entering =
            hn::IfThenElseZero(hn::AndNot(its_speed == all(0), twice_flux > all(0)), twice_flux);
        inflow = inflow + entering;
        brought = brought + entering * its_speed;
    };
    enter(load(axis.flux + at.behind) + flux, at.behind);
    enter(hn::Neg(load(axis.flux + at.ahead) + flux), at.ahead);
    enter(load(axis.cross_flux + at.left) + load(axis.cross_flux + at.ahead_left), at.left);
    enter(hn::Neg(load(axis.cross_flux + at.here) + load(axis.cross_flux + at.ahead)), at.right);

    const Real cross = (load(axis.cross_speed + at.here) + load(axis.cross_speed + at.ahead) +
                        load(axis.cross_speed + at.left) + load(axis.cross_speed + at.ahead_left)) *
                       all(0.25F);
    const Real friction = all(step.drag) * hn::Sqrt(speed * speed + cross * cross) * per_depth * root;

    // Friction is implicit, and so is the water replaced beyond a half. Thin water is then stable, and the
    // steady state does not depend on the step. Were all of it implicit, a current would slow every wave.
    const Real mixing = per_depth * all(0.5F * step.per_cell);
    const Real replaced = mixing * inflow;
    const Real kept = all(1) - hn::Min(replaced, all(0.5F));
    const Real climb =
        (depth_ahead - depth + rise) + (load(axis.lead + at.ahead) - load(axis.lead + at.here));
    const Real pushed = kept * speed + mixing * brought - all(gravity * step.per_cell) * climb;
    const Real free_speed = pushed / (kept + replaced + friction);
    const Real next = hn::Min(hn::Max(free_speed, all(-step.fastest_mps)), all(step.fastest_mps));
    const Real over_sill =
        hn::IfThenElse(next > all(0), depth - positive(rise), depth_ahead - positive(hn::Neg(rise)));
    const auto open = hn::And(over_sill > all(film_m), hn::Abs(rise) < all(wall_m));
    store(hn::IfThenElseZero(open, next), axis.next_speed + at.here);
    store(hn::IfThenElseZero(open, next * over_sill), axis.next_flux + at.here);
}

} // namespace

void push_cells(WaterGrid& grid, Runs runs, StepSize size) {
    const Axis east = axis_of(grid, 0);
    const Axis south = axis_of(grid, 1);
    // The roots of a batch come first. Their chain of operations is too long for a CPU to overlap with the
    // rest.
    constexpr std::size_t batch = 16;
    alignas(64) std::array<std::array<float, batch * run_cells>, 2> roots; // NOLINT(*-member-init)
    std::array<RunStep, batch> steps;                                      // NOLINT(*-member-init)
    const RunLinks* const links = grid.links.data();
    for (std::size_t count = 0; !runs.empty(); runs = runs.subspan(count)) {
        count = std::min(runs.size(), batch);
        for (std::size_t at = 0; at < count; ++at) {
            const std::size_t run = runs[at];
            steps[at] = step_on(grid.beds[run], size);
            for (std::size_t lane = 0; lane < run_cells; lane += hn::Lanes(Floats())) {
                const std::size_t cell = run * run_cells + lane;
                const std::size_t below = links[run].south * run_cells + lane;
                store(inverse_root_between(east.depth, cell, cell + 1), &roots[0][at * run_cells + lane]);
                store(inverse_root_between(east.depth, cell, below), &roots[1][at * run_cells + lane]);
            }
        }
        for (std::size_t at = 0; at < count; ++at) {
            const std::size_t run = runs[at];
            for (std::size_t lane = 0; lane < run_cells; lane += hn::Lanes(Floats())) {
                const std::size_t cell = run * run_cells + lane;
                const std::size_t above = links[run].north * run_cells + lane;
                const std::size_t below = links[run].south * run_cells + lane;
                push_face(east, {cell, cell - 1, cell + 1, above, below, above + 1},
                          load(&roots[0][at * run_cells + lane]), steps[at]);
                push_face(south, {cell, above, below, cell - 1, cell + 1, below - 1},
                          load(&roots[1][at * run_cells + lane]), steps[at]);
            }
        }
    }
}

void move_cells(WaterGrid& grid, Runs runs, StepSize step) {
    const float* east = grid.flux_m2s[0].data();
    const float* south = grid.flux_m2s[1].data();
    float* depths = grid.depth_m.data();
    float* errors = grid.depth_error_m.data();
    float* leads = grid.lead_m.data();
    for (const std::size_t run : runs) {
        for (std::size_t lane = 0; lane < run_cells; lane += hn::Lanes(Floats())) {
            const std::size_t cell = run * run_cells + lane;
            const Real gained = (load(east + cell - 1) - load(east + cell)) +
                                (load(south + grid.links[run].north * run_cells + lane) - load(south + cell));
            const Real change = gained * all(step.seconds / step.cell_m) + load(errors + cell);
            const Real depth = load(depths + cell);
            const Real next = positive(depth + change);
            store(next, depths + cell);
            store((next - depth) * all(lead_steps), leads + cell);
            // Kahan's summation. It also keeps what a cell gave beyond all that it had, as a debt.
            store(change - (next - depth), errors + cell);
        }
    }
}

void survey_runs(WaterGrid& grid, Runs runs, StepSize /*step*/) {
    for (const std::size_t run : runs) {
        Real fastest = all(0);
        for (std::size_t lane = 0; lane < run_cells; lane += hn::Lanes(Floats())) {
            const std::size_t cell = run * run_cells + lane;
            const Real depth = load(&grid.depth_m[cell]);
            Real signal = hn::Sqrt(all(2 * gravity) * depth); // along a diagonal
            store(load(&grid.depth_sum_m[cell]) + depth, &grid.depth_sum_m[cell]);
            for (int axis = 0; axis < 2; ++axis) {
                float* sum = &grid.flux_sum_m2s[axis][cell];
                store(load(sum) + load(&grid.flux_m2s[axis][cell]), sum);
                signal = signal + hn::Abs(load(&grid.speed_mps[axis][cell]));
            }
            fastest = hn::Max(fastest, signal);
        }
        grid.fastest_mps[run] = greatest(fastest);
    }
}

} // namespace tarn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tarn {

HWY_EXPORT(push_cells);
HWY_EXPORT(move_cells);
HWY_EXPORT(survey_runs);

namespace {

constexpr std::size_t runs_a_job = 1024; // fewer take less time than handing them to a thread

template <class Kernel>
void share_out(Kernel kernel, WaterGrid& grid, Runs runs, StepSize step, const Tasks& tasks) {
    const std::size_t jobs = runs.size() / runs_a_job;
    if (jobs < 2) {
        kernel(grid, runs, step);
        return;
    }
    tasks.run(jobs, [&](std::size_t job) {
        const std::size_t first = runs.size() * job / jobs;
        kernel(grid, runs.subspan(first, runs.size() * (job + 1) / jobs - first), step);
    });
}

} // namespace

WaterGrid::WaterGrid(std::vector<RunLinks> run_links)
    : links(std::move(run_links)), beds(links.size()), depth_m(links.size() * run_cells),
      depth_error_m(depth_m), lead_m(depth_m) {
    for (Faces* faces : {&speed_mps, &next_speed_mps, &flux_m2s, &next_flux_m2s}) {
        faces->fill(depth_m);
    }
    rise_m.fill(CellValues(depth_m.size(), wall_m));
}

void WaterGrid::keep_sums() {
    depth_sum_m.resize(depth_m.size());
    flux_sum_m2s.fill(depth_sum_m);
    fastest_mps.resize(links.size());
}

void WaterGrid::swap_faces() {
    std::swap(speed_mps, next_speed_mps);
    std::swap(flux_m2s, next_flux_m2s);
}

void push_runs(WaterGrid& grid, Runs runs, StepSize step) {
    HWY_DYNAMIC_DISPATCH(push_cells)(grid, runs, step);
}

void move_runs(WaterGrid& grid, Runs runs, StepSize step) {
    HWY_DYNAMIC_DISPATCH(move_cells)(grid, runs, step);
}

void push_water(WaterGrid& grid, Runs runs, StepSize step, const Tasks& tasks) {
    share_out(push_runs, grid, runs, step, tasks);
    grid.swap_faces();
}

void move_water(WaterGrid& grid, Runs runs, StepSize step, const Tasks& tasks) {
    share_out(move_runs, grid, runs, step, tasks);
}

void survey_water(WaterGrid& grid, Runs runs, const Tasks& tasks) {
    share_out(HWY_DYNAMIC_DISPATCH(survey_runs), grid, runs, {}, tasks);
}

} // namespace tarn
#endif
