#include "bench/bench.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/terminal.hpp"
#include "core/suggest.hpp"
#include "core/try.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <random>

namespace tarn::cli {
namespace {

struct Group {
    std::vector<std::string_view> names; // of its rows; one that ends in _ is how several start
    Result<void> (*run)(Bench&);
};

std::vector<Group> all_groups() {
    return {
        {{"query_waves", "query_waves_scattered", "query_waves_avx2"}, bench_waves},
        {{"hydraulic_step", "hydraulic_step_avx2"}, bench_flow},
        {{"hydraulic_growth"}, bench_flow_growth},
        {{"live_step", "live_rest", "live_growth", "live_growth_large", "live_shown", "live_real_time"},
         bench_live},
        {{"bake_threads"}, bench_bake_threads},
        {{"rebake", "bake_growth"}, bench_bake_sizes},
        {{"query_level", "query_level_open", "query_level_scattered", "query_level_scattered_open",
          "query_single", "query_level_batch", "query_lake", "query_sea", "query_threads",
          "query_threads_shared", "query_growth", "query_growth_spread"},
         bench_queries},
        {{"edit_latency", "paint_latency"}, bench_edit},
        {{"edit_frame", "edit_frame_threads", "edit_frame_building"}, bench_edit_frame},
        {{"record"}, bench_record},
        {{"frame_floor", "frame_floor_medium", "frame_floor_high", "frame_floor_rapids", "frame_dry_floor",
          "pass_"},
         bench_floor},
        {{"frame", "tessellation"}, bench_arrangements},
        {{"frame_reuse", "frame_transport"}, bench_sharing},
        {{"frame_sparse", "frame_dry"}, bench_shares},
        {{"frame_world"}, bench_worlds},
        {{"frame_pixels"}, bench_sizes},
        {{"memory"}, bench_memory},
    };
}

/// Of the rounds after the first.
std::array<double, 3> quartiles(Rounds rounds) {
    rounds.erase(rounds.begin());
    std::ranges::sort(rounds);
    return {rounds[rounds.size() / 4], rounds[rounds.size() / 2], rounds[rounds.size() * 3 / 4]};
}

void print_rows(std::span<const BenchRow> rows, const std::string& device, bool json) {
    auto listed = nlohmann::ordered_json::array();
    if (!json) {
        print_line("{:<24}{:>10}{:>10}  {:<9}{:>6}{:>8}", "name", "value", "baseline", "unit", "ratio",
                   "spread");
    }
    for (const BenchRow& row : rows) {
        const double ratio = row.baseline / row.value;
        listed.push_back({{"name", row.name},
                          {"unit", row.unit},
                          {"value", row.value},
                          {"baseline", row.baseline},
                          {"ratio", ratio},
                          {"spread", row.spread},
                          {"compares", row.compares}});
        if (!json) {
            print_line("{:<24}{:>10.3f}{:>10.3f}  {:<9}{:>6.2f}{:>8}  {}", row.name, row.value, row.baseline,
                       row.unit, ratio, row.spread > 0 ? fmt::format("{:.0f}%", 100 * row.spread) : "",
                       row.compares);
        }
    }
    if (json) {
        print_json({{"device", device}, {"rows", listed}});
    }
}

} // namespace

void Bench::add(std::string name, std::string unit, Rounds value, Rounds baseline, std::string compares) {
    const auto [low, middle, high] = quartiles(std::move(value));
    rows.push_back({std::move(name), std::move(unit), middle, quartiles(std::move(baseline))[1],
                    std::move(compares), middle > 0 ? (high - low) / middle : 0});
}

ScratchFolder::ScratchFolder() {
    std::error_code ignored;
    path = std::filesystem::temp_directory_path(ignored) /
           fmt::format("tarn-bench-{:08x}", std::random_device{}());
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
}

Result<Bench> run_benchmarks(const BenchOptions& options) {
    if (options.shaders) {
        TARN_TRY(report_shaders(options.device, options.quality, options.json));
        return Bench{};
    }
    const std::vector<Group> groups = all_groups();
    std::vector<std::string_view> names;
    for (const Group& group : groups) {
        names.insert(names.end(), group.names.begin(), group.names.end());
    }
    const std::string& only = options.only;
    const bool exact = !only.ends_with('_') && std::ranges::count(names, only) > 0;
    const auto wanted = [&](std::string_view name) {
        return exact ? name == only
                     : name.starts_with(only) || (name.ends_with('_') && only.starts_with(name));
    };
    Bench bench{options.device};
    for (const Group& group : groups) {
        if (std::ranges::any_of(group.names, wanted)) {
            print_remark("Timing {}", group.names.front());
            TARN_TRY(group.run(bench));
        }
    }
    auto& [device, rows] = bench;
    std::erase_if(rows, [&](const BenchRow& row) { return !wanted(row.name); });
    if (rows.empty()) {
        return Error{fmt::format("there is no benchmark \"{}\"; {}", only, suggest(only, names))};
    }
    if (!options.json && !device.empty()) {
        print_line("Device: {}", device);
    }
    print_rows(rows, device, options.json);
    return bench;
}

} // namespace tarn::cli
