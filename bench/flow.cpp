#include "bench/bench.hpp"
#include "core/noise.hpp"
#include "core/try.hpp"
#include "shallow/shallow_water.hpp"
#include "world/waves/wave_kernel.hpp"

#include <tarn/bake.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <numeric>

namespace tarn::cli {
namespace {

constexpr std::uint32_t runs_a_row = 20;
constexpr std::uint32_t row_count = 64;
constexpr std::uint32_t run_count = runs_a_row * row_count;

/// A tank of sloshing water over a rough bed, about as large as a surveyed reach.
WaterGrid tank() {
    std::vector<RunLinks> links(run_count + 3);
    for (std::uint32_t run = 2; run + runs_a_row < run_count + 2; ++run) {
        links[run].south = run + runs_a_row;
        links[run + runs_a_row].north = run;
    }
    WaterGrid grid(std::move(links));
    std::ranges::fill(grid.beds, RunBed{.manning_n = 0.04F});
    const auto bed_m = [](std::uint32_t cell) { return static_cast<float>(0.3 * hash_unit(1, cell)); };
    for (std::uint32_t at = 0; at < run_count * run_cells; ++at) {
        const std::uint32_t cell = at + 2 * run_cells;
        const std::uint32_t column = at % (runs_a_row * run_cells);
        grid.depth_m[cell] = 1 + 0.002F * static_cast<float>(column) - bed_m(cell);
        if (column + 1 < runs_a_row * run_cells) {
            grid.rise_m[0][cell] = bed_m(cell + 1) - bed_m(cell);
        }
        if (grid.south(cell) > cell) {
            grid.rise_m[1][cell] = bed_m(grid.south(cell)) - bed_m(cell);
        }
    }
    return grid;
}

/// A river that winds down a rough valley among boulders, about `length_m` along its bends.
Scene winding_river(double length_m) {
    constexpr double terrain_cell_m = 4;
    constexpr double valley_width_m = 256;
    constexpr double point_gap_m = 25;
    constexpr double sinuosity = 1.1;
    const int gaps = static_cast<int>(std::lround(length_m / sinuosity / point_gap_m));
    Scene scene{{static_cast<int>((gaps + 2) * point_gap_m / terrain_cell_m),
                 static_cast<int>(valley_width_m / terrain_cell_m),
                 {terrain_cell_m, terrain_cell_m}}};
    for (int row = 0; row < scene.terrain.rows; ++row) {
        for (int column = 0; column < scene.terrain.columns; ++column) {
            const glm::dvec2 place = glm::dvec2(column + 0.5, row + 0.5) * terrain_cell_m;
            const double aside_m = place.y - valley_width_m / 2;
            scene.terrain.heights_m.push_back(static_cast<float>(
                200 - 0.004 * place.x + 1e-4 * aside_m * aside_m + 0.2 * value_noise(1, place / 50.0)));
        }
    }
    River river{
        .name = "river", .width_m = {12}, .depth_m = {1}, .discharge_m3s = 8, .flow = FlowModel::hydraulic};
    for (int point = 0; point <= gaps; ++point) {
        river.points.push_back({(point + 1) * point_gap_m, valley_width_m / 2 + 24 * std::sin(0.7 * point)});
    }
    scene.rivers.push_back(std::move(river));
    scene.dressing.built_in_rules = true;
    return scene;
}

/// Of CPU time, on one thread: only the longer river is large enough to share its steps out.
Result<double> seconds_to_solve(const Scene& scene) {
    std::vector<BakeNote> notes;
    const std::clock_t start = std::clock();
    TARN_TRY(bake(scene, {}, {.notes = &notes}));
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    const auto converged = [](const BakeNote& note) {
        return note.message.starts_with("hydraulic flow converged");
    };
    if (std::ranges::none_of(notes, converged)) {
        return Error{"the benchmark's river did not converge, so its time means nothing"};
    }
    return seconds;
}

} // namespace

Result<void> bench_flow(Bench& bench) {
    constexpr int rounds = 10;
    constexpr int steps = 100;
    constexpr StepSize size{.seconds = 0.1F, .cell_m = 1};
    std::vector<std::uint32_t> runs(run_count);
    std::iota(runs.begin(), runs.end(), 2U);
    const std::vector<std::string_view> targets = vector_targets();
    std::map<std::string_view, Rounds> costs;
    for (int round = 0; round < rounds; ++round) {
        for (const std::string_view target : targets) {
            use_vector_target(target);
            WaterGrid grid = tank();
            const Stopwatch watch;
            for (int step = 0; step < steps; ++step) {
                push_water(grid, runs, size, {});
                move_water(grid, runs, size, {});
            }
            costs[target].push_back(1e9 * watch.seconds() / (double{steps} * run_count * run_cells));
        }
    }
    use_vector_target({});
    const auto add = [&](const char* name, std::string_view target) {
        bench.add(name, "ns/cell", costs[target], costs[targets.back()],
                  fmt::format("{} against {}, one thread", target, targets.back()));
    };
    add("hydraulic_step", targets.front());
    if (costs.contains("AVX2")) {
        add("hydraulic_step_avx2", "AVX2");
    }
    return {};
}

Result<void> bench_flow_growth(Bench& bench) {
    constexpr int rounds = 4;
    const Scene shorter = winding_river(900);
    const Scene longer = winding_river(9000);
    Rounds shorter_s, longer_s;
    for (int round = 0; round < rounds; ++round) {
        TARN_ASSIGN(shorter_s.emplace_back(), seconds_to_solve(shorter));
        TARN_ASSIGN(longer_s.emplace_back(), seconds_to_solve(longer));
    }
    bench.add("hydraulic_growth", "s", longer_s, shorter_s,
              "a bake of 9 km of river against 900 m, CPU time on one thread");
    return {};
}

} // namespace tarn::cli
