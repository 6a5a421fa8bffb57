#include "bench/bench.hpp"
#include "core/noise.hpp"
#include "core/try.hpp"

#include <tarn/bake.hpp>
#include <tarn/world.hpp>

#include <algorithm>

namespace tarn::cli {
namespace {

constexpr int usual_side = 256;
constexpr int small_side = 81;  // a tenth of the area
constexpr int large_side = 810; // ten times

/// What one step hands to the next: a depth with its rounding and its lead, two speeds, two fluxes, white
/// water, the greatest depth, and two times.
constexpr std::size_t floats_of_state = 11;

/// A square tank with 1 m of water over a rough bed. Springs and drains keep all of it moving.
class Tank {
public:
    static Result<Tank> create(int side, bool is_stirred) {
        constexpr int spring_gap = 32;
        const double side_m = side;
        Scene scene{{side, side, {1, 1}}};
        for (int at = 0; at < side * side; ++at) {
            const glm::dvec2 place(at % side, floor_div(at, side));
            scene.terrain.heights_m.push_back(static_cast<float>(0.2 * value_noise(1, place / 6.0)));
        }
        const auto square = [](double low, double high) {
            return std::vector<Xz>{{low, low}, {high, low}, {high, high}, {low, high}};
        };
        scene.lakes = {
            {.name = "tank", .shore = square(-1, side_m + 1), .smooth = false, .level_m = 1, .carve = false}};
        scene.live_regions = {
            {.outline = square(-0.5, side_m - 0.5), .manning_n = 0.01, .edge = LiveEdge::wall}};
        for (int row = 0; row * spring_gap < side && is_stirred; ++row) {
            for (int column = 0; column * spring_gap < side; ++column) {
                scene.springs.push_back(
                    {{column * spring_gap + 5.0, row * spring_gap + 5.0}, (row + column) % 2 - 0.5});
            }
        }
        TARN_ASSIGN(std::vector<std::byte> bytes, bake(scene));
        TARN_ASSIGN(World world, World::open_bytes(std::move(bytes)));
        Tank tank(std::move(world), is_stirred);
        TARN_TRY(tank.step_ms(1, 8 * live_steps_a_second));
        return tank;
    }

    /// Of each step, in so many calls of so many steps. Each call shows its last.
    Result<double> step_ms(int calls, int steps) {
        const Stopwatch watch;
        for (int call = 0; call < calls; ++call) {
            step_ += steps;
            TARN_TRY(world_.advance(static_cast<double>(step_) / live_steps_a_second));
        }
        const double each_ms = 1e3 * watch.seconds() / (calls * steps);
        if (const LiveReport report = world_.live_report();
            report.stepped_cells != (is_stirred_ ? report.cells : 0)) {
            return Error{"the benchmark's water is not all moving or all at rest, so its time means nothing"};
        }
        return each_ms;
    }

private:
    Tank(World world, bool is_stirred) : world_(std::move(world)), is_stirred_(is_stirred) {}

    World world_;
    bool is_stirred_;
    std::int64_t step_ = 0;
};

double copy_ms(std::vector<float>& one, std::vector<float>& other) {
    constexpr int copies = 100;
    const Stopwatch watch;
    for (int copy = 0; copy < copies; ++copy) {
        std::ranges::copy(one, other.begin());
        std::swap(one, other);
    }
    return 1e3 * watch.seconds() / copies;
}

} // namespace

Result<void> bench_live(Bench& bench) {
    constexpr int rounds = 6;
    constexpr int steps = 300;
    TARN_ASSIGN(Tank moving, Tank::create(usual_side, true));
    TARN_ASSIGN(Tank resting, Tank::create(usual_side, false));
    TARN_ASSIGN(Tank small, Tank::create(small_side, true));
    TARN_ASSIGN(Tank large, Tank::create(large_side, true));
    std::vector<float> state(floats_of_state * usual_side * usual_side, 1);
    std::vector<float> copied = state;
    Rounds step, copy, rest, tenth, tenfold, shown;
    for (int round = 0; round < rounds; ++round) {
        TARN_ASSIGN(step.emplace_back(), moving.step_ms(1, steps));
        copy.push_back(copy_ms(state, copied));
        TARN_ASSIGN(rest.emplace_back(), resting.step_ms(steps, 1));
        TARN_ASSIGN(tenth.emplace_back(), small.step_ms(1, steps));
        TARN_ASSIGN(tenfold.emplace_back(), large.step_ms(1, steps));
        TARN_ASSIGN(shown.emplace_back(), moving.step_ms(live_steps_a_second, 1));
    }
    bench.add("live_step", "ms", step, copy,
              "256 by 256 moving cells against a copy of their state, one thread");
    bench.add("live_rest", "ms", rest, step, "a settled region, advanced step by step, against live_step");
    bench.add("live_growth", "ms", step, tenth, "live_step against a tenth of its wet area");
    bench.add("live_growth_large", "ms", tenfold, step, "ten times the wet area against live_step");
    bench.add("live_shown", "ms", shown, step,
              "a step that is also made ready for queries against live_step");
    bench.add("live_real_time", "ms", step, Rounds(rounds, 1e3 / live_steps_a_second),
              "live_step against the time that it simulates");
    return {};
}

} // namespace tarn::cli
