#include "bench/bench.hpp"
#include "core/noise.hpp"
#include "shallow/shallow_water.hpp"
#include "world/waves/wave_kernel.hpp"

#include <fmt/core.h>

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

} // namespace

Result<void> bench_flow(Bench& bench) {
    constexpr int rounds = 10;
    constexpr int steps = 100;
    constexpr StepSize size{.seconds = 0.1F, .cell_m = 1, .manning_n = 0.04F};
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

} // namespace tarn::cli
