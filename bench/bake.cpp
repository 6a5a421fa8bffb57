#include "bench/bench.hpp"
#include "cli/console.hpp"
#include "core/noise.hpp"
#include "core/try.hpp"

#include <tarn/bake.hpp>

#include <fmt/core.h>

namespace tarn::cli {
namespace {

constexpr int rounds = 6;
constexpr double valley_length_m = 5120;
constexpr double valley_width_m = 1024;
constexpr double terrain_cell_m = 8;

/// Valleys side by side, each with 10 km of water: a winding river of 6 km, and eight brooks that join it.
Scene valleys(int count) {
    Scene scene{{static_cast<int>(valley_length_m / terrain_cell_m),
                 static_cast<int>(count * valley_width_m / terrain_cell_m),
                 {terrain_cell_m, terrain_cell_m}}};
    for (int row = 0; row < scene.terrain.rows; ++row) {
        for (int column = 0; column < scene.terrain.columns; ++column) {
            const glm::dvec2 place = glm::dvec2(column + 0.5, row + 0.5) * terrain_cell_m;
            const double aside_m = std::fmod(place.y, valley_width_m) - valley_width_m / 2;
            scene.terrain.heights_m.push_back(static_cast<float>(
                200 - 0.01 * place.x + 1e-4 * aside_m * aside_m + 0.4 * value_noise(1, place / 50.0)));
        }
    }
    for (int valley = 0; valley < count; ++valley) {
        const double floor_z = (valley + 0.5) * valley_width_m;
        River river{fmt::format("river {}", valley), {}, {14}, {1.2}, 6};
        for (int point = 0; point <= 100; ++point) {
            river.points.push_back({60 + 50.0 * point, floor_z + 48 * std::sin(point)});
        }
        for (int brook = 0; brook < 8; ++brook) {
            const Xz mouth = river.points[11 + 11 * brook];
            const double side = brook % 2 == 0 ? -1 : 1;
            scene.rivers.push_back(
                {fmt::format("brook {}.{}", valley, brook),
                 {{mouth.x - 200, mouth.z + 450 * side}, {mouth.x - 50, mouth.z + 230 * side}, mouth},
                 {5},
                 {0.5},
                 1});
        }
        scene.rivers.push_back(std::move(river));
    }
    return scene;
}

Result<double> seconds_to_bake(const Scene& scene, int threads, const std::filesystem::path& cache = {}) {
    const Tasks tasks{make_tasks(threads).parallel_for};
    const Stopwatch watch;
    TARN_TRY(bake(scene, tasks, {cache}));
    return watch.seconds();
}

} // namespace

Result<void> bench_bake_threads(Bench& bench) {
    const Scene scene = valleys(1);
    Rounds alone_s, paired_s;
    for (int round = 0; round < rounds; ++round) {
        TARN_ASSIGN(alone_s.emplace_back(), seconds_to_bake(scene, 1));
        TARN_ASSIGN(paired_s.emplace_back(), seconds_to_bake(scene, 2));
    }
    bench.add("bake_threads", "s", paired_s, alone_s, "two threads against one, 10 km of rivers");
    return {};
}

Result<void> bench_bake_sizes(Bench& bench) {
    const Scene small = valleys(1);
    Scene large = valleys(10);
    const ScratchFolder cache; // the first round fills it
    Rounds small_s, large_s, tenth_s, rebake_s;
    for (int round = 0; round < rounds; ++round) {
        large.rivers.back().points[5 + 17 * round].z += 15;
        TARN_ASSIGN(rebake_s.emplace_back(), seconds_to_bake(large, 0, cache.path));
        TARN_ASSIGN(small_s.emplace_back(), seconds_to_bake(small, 0));
        TARN_ASSIGN(large_s.emplace_back(), seconds_to_bake(large, 0));
        tenth_s.push_back(large_s.back() / 10);
    }
    bench.add("rebake", "s", rebake_s, large_s, "one point moved against a full bake, 100 km");
    bench.add("bake_growth", "s/10 km", tenth_s, small_s, "100 km of rivers against 10 km");
    return {};
}

} // namespace tarn::cli
