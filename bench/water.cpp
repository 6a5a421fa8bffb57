#include "bench/bench.hpp"
#include "cli/console.hpp"
#include "core/noise.hpp"
#include "core/try.hpp"
#include "world/waves/wave_kernel.hpp"

#include <tarn/query.hpp>

#include <fmt/core.h>

#include <map>

namespace tarn::cli {
namespace {

constexpr int rounds = 10;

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

Result<void> bench_waves(Bench& bench) {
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
    std::map<std::pair<std::string_view, bool>, Rounds> costs;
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
        bench.add(name, "ns/point", costs[{target, apart}], costs[{targets.back(), apart}],
                  fmt::format("{} against {}, {}", target, targets.back(),
                              apart ? "scattered points" : "patches of 64 points"));
    };
    add("query_waves", targets.front(), false);
    add("query_waves_scattered", targets.front(), true);
    if (costs.contains({"AVX2", false})) {
        add("query_waves_avx2", "AVX2", false);
    }
    return {};
}

} // namespace tarn::cli
