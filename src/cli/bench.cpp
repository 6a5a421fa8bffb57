#include "cli/commands.hpp"
#include "cli/studio.hpp"
#include "cli/workbench.hpp"
#include "core/noise.hpp"
#include "core/suggest.hpp"
#include "core/try.hpp"
#include "world/wave_kernel.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <chrono>
#include <map>

namespace tarn::cli {
namespace {

constexpr int rounds = 9; // the two sides take turns, and each reports its median

struct Row {
    std::string name;
    std::string unit;
    double value = 0;
    double baseline = 0;
    std::string compares;
};

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// A sea with waves about 1 m high, over a flat bed.
Scene open_sea() {
    return {.terrain = {2, 2, {256, 256}, {}, std::vector<float>(4, -30)},
            .wind = {10, 270, 30'000},
            .ocean = Ocean{}};
}

Result<void> time_queries(const Snapshot& world, std::vector<Row>& rows) {
    std::vector<DVec3> points(20'000);
    for (std::int64_t at = 0; DVec3 & point : points) {
        point = {200 + 100 * hash_unit(1, at), 0, 200 + 100 * hash_unit(2, at)};
        ++at;
    }
    std::vector<SurfaceSample> samples(points.size());
    const std::vector<std::string_view> targets = vector_targets();
    std::map<std::string_view, std::vector<double>> costs;
    for (int round = 0; round < rounds; ++round) {
        for (const std::string_view target : targets) {
            use_vector_target(target);
            const auto start = std::chrono::steady_clock::now();
            TARN_TRY(sample_surface(world, round, points, samples));
            const std::chrono::duration<double, std::nano> spent = std::chrono::steady_clock::now() - start;
            costs[target].push_back(spent.count() / static_cast<double>(points.size()));
        }
    }
    use_vector_target({});
    const auto add = [&](const char* name, std::string_view target) {
        rows.push_back({name, "ns/point", median(costs[target]), median(costs[targets.back()]),
                        fmt::format("{} against {}", target, targets.back())});
    };
    add("query_waves", targets.front());
    if (costs.contains("AVX2")) {
        add("query_waves_avx2", "AVX2");
    }
    return {};
}

Result<void> time_passes(stage::Stage& stage, const Scene& scene, const Snapshot& world,
                         std::vector<Row>& rows) {
    stage::Shot shot{.camera = {"", {256, 25, 300}, {256, 0, 280}}, .draw_ground = false};
    std::map<std::pair<std::string, Tessellation>, std::vector<double>> costs;
    std::vector<std::string> names;
    for (int round = 0; round < rounds; ++round) {
        for (const Tessellation path : {Tessellation::raster, Tessellation::compute}) {
            shot.tessellation = path;
            shot.time_s = round;
            TARN_ASSIGN(const stage::Picture picture, stage.render(scene.terrain, world, shot));
            if (picture.water_passes.empty()) {
                return Error{"this device has no timestamps; choose another with --device"};
            }
            double frame_ms = 0;
            names.clear();
            for (const PassTime& time : picture.water_passes) {
                costs[{names.emplace_back(time.pass), path}].push_back(time.milliseconds);
                frame_ms += time.milliseconds;
            }
            costs[{names.emplace_back("all"), path}].push_back(frame_ms);
        }
    }
    const auto add = [&](const std::string& name, const std::string& pass) {
        rows.push_back({name, "ms", median(costs[{pass, Tessellation::compute}]),
                        median(costs[{pass, Tessellation::raster}]),
                        "in a compute frame against a raster frame"});
    };
    add("tessellation", "tessellation");
    for (const std::string& pass : names) {
        add("pass_" + pass, pass);
    }
    return {};
}

void print_rows(std::span<const Row> rows, const std::string& device, bool json) {
    auto listed = nlohmann::ordered_json::array();
    if (!json) {
        fmt::print("{:<20}{:>10}{:>10}  {:<9}{:>6}\n", "name", "value", "baseline", "unit", "ratio");
    }
    for (const Row& row : rows) {
        const double ratio = row.baseline / row.value;
        listed.push_back({{"name", row.name},
                          {"unit", row.unit},
                          {"value", row.value},
                          {"baseline", row.baseline},
                          {"ratio", ratio}});
        if (!json) {
            fmt::print("{:<20}{:>10.3f}{:>10.3f}  {:<9}{:>6.2f}  {}\n", row.name, row.value, row.baseline,
                       row.unit, ratio, row.compares);
        }
    }
    if (json) {
        print_json({{"device", device}, {"rows", listed}});
    }
}

} // namespace

Result<void> run_bench(const BenchOptions& options) {
    const auto wanted = [&](std::string_view name) {
        return name.starts_with(options.only) || options.only.starts_with(name);
    };
    const auto unknown = [&](std::span<const std::string_view> names) {
        return Error{
            fmt::format("there is no benchmark \"{}\"; {}", options.only, suggest(options.only, names))};
    };
    constexpr std::array<std::string_view, 3> groups{"query_waves", "tessellation", "pass"};
    if (std::ranges::none_of(groups, wanted)) {
        return unknown(groups);
    }
    const Scene scene = open_sea();
    TARN_ASSIGN(World world, bake_world(scene, make_tasks()));
    TARN_TRY(world.load_all());
    std::vector<Row> rows;
    std::string device;
    if (wanted("query_waves")) {
        TARN_TRY(time_queries(world.snapshot(), rows));
    }
    if (wanted("tessellation") || wanted("pass")) {
        TARN_ASSIGN(auto stage, Studio::open_stage({.device = options.device}));
        device = stage.device_name();
        TARN_TRY(time_passes(stage, scene, world.snapshot(), rows));
    }
    std::vector<std::string_view> names;
    std::vector<Row> shown;
    const bool exact = std::ranges::count(rows, options.only, &Row::name) > 0;
    for (const Row& row : rows) {
        names.emplace_back(row.name);
        if (exact ? row.name == options.only : row.name.starts_with(options.only)) {
            shown.push_back(row);
        }
    }
    if (shown.empty()) {
        return unknown(names);
    }
    print_rows(shown, device, options.json);
    return {};
}

} // namespace tarn::cli
