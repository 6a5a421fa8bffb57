#include "cli/bench.hpp"
#include "cli/workbench.hpp"
#include "core/noise.hpp"
#include "core/try.hpp"
#include "stage/stage.hpp"
#include "world/wave_kernel.hpp"

#include <fmt/core.h>

#include <map>

namespace tarn::cli {
namespace {

constexpr int rounds = 9; // the two sides take turns, and each reports its median

/// A sea with waves about 1 m high, over a flat bed.
Scene open_sea() {
    return {.terrain = {2, 2, {256, 256}, {}, std::vector<float>(4, -30)},
            .wind = {10, 270, 30'000},
            .ocean = Ocean{}};
}

Result<Snapshot> baked(const Scene& scene) {
    TARN_ASSIGN(World world, bake_world(scene, make_tasks()));
    TARN_TRY(world.load_all());
    return world.snapshot();
}

} // namespace

Result<void> bench_waves(std::vector<BenchRow>& rows) {
    TARN_ASSIGN(const Snapshot world, baked(open_sea()));
    // Finding a point's tile is not vectorised, and costs more when each point is far from the last.
    std::vector<DVec3> in_hulls(20'000);
    std::vector<DVec3> scattered(in_hulls.size());
    for (std::int64_t at = 0; at < std::ssize(in_hulls); ++at) {
        scattered[at] = {200 + 100 * hash_unit(1, at), 0, 200 + 100 * hash_unit(2, at)};
        const DVec3 hull = scattered[at / 64];
        in_hulls[at] = {hull.x + 0.5 * static_cast<double>(at % 8), 0,
                        hull.z + 0.5 * static_cast<double>(at % 64 >> 3)};
    }
    std::vector<SurfaceSample> samples(in_hulls.size());
    const std::vector<std::string_view> targets = vector_targets();
    std::map<std::pair<std::string_view, bool>, std::vector<double>> costs;
    for (int round = 0; round < rounds; ++round) {
        for (const std::string_view target : targets) {
            use_vector_target(target);
            for (const bool apart : {false, true}) {
                const Stopwatch watch;
                TARN_TRY(sample_surface(world, round, apart ? scattered : in_hulls, samples));
                costs[{target, apart}].push_back(1e9 * watch.seconds() / static_cast<double>(samples.size()));
            }
        }
    }
    use_vector_target({});
    const auto add = [&](const char* name, std::string_view target, bool apart) {
        rows.push_back({name, "ns/point", median(costs[{target, apart}]),
                        median(costs[{targets.back(), apart}]),
                        fmt::format("{} against {}, {}", target, targets.back(),
                                    apart ? "scattered points" : "patches of 64 points")});
    };
    add("query_waves", targets.front(), false);
    add("query_waves_scattered", targets.front(), true);
    if (costs.contains({"AVX2", false})) {
        add("query_waves_avx2", "AVX2", false);
    }
    return {};
}

Result<void> bench_passes(std::vector<BenchRow>& rows, std::string& device) {
    const Scene scene = open_sea();
    TARN_ASSIGN(const Snapshot world, baked(scene));
    TARN_ASSIGN(auto stage, stage::Stage::create({.device = device}));
    device = stage.device_name();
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

} // namespace tarn::cli
