// Standing waves, jumps and heave as the queries give them, against physics.
#include "bake/baked.hpp"

#include "core/noise.hpp"

#include <fmt/core.h>

#include <complex>
#include <numeric>

namespace tarn::test {
namespace {

std::vector<SurfaceSample> surface_of(const Baked& world, const std::vector<DVec3>& points, double time_s) {
    std::vector<SurfaceSample> samples(points.size());
    must(sample_surface(world.snapshot(), time_s, points, samples));
    return samples;
}

/// Of the surface over the still level, at each point, through 20 s.
struct Watched {
    std::vector<double> mean_m, variance_m2, range_m;

    Watched(const Baked& world, const std::vector<DVec3>& points)
        : mean_m(points.size()), variance_m2(points.size()), range_m(points.size()) {
        constexpr int moments = 90;
        std::vector<double> lowest_m(points.size(), HUGE_VAL);
        std::vector<double> highest_m(points.size(), -HUGE_VAL);
        for (int moment = 0; moment < moments; ++moment) {
            for (std::size_t at = 0; const SurfaceSample& water : surface_of(world, points, 0.223 * moment)) {
                const double height_m = water.surface_m - water.level_m;
                mean_m[at] += height_m / moments;
                variance_m2[at] += height_m * height_m / moments;
                lowest_m[at] = std::min(lowest_m[at], height_m);
                highest_m[at] = std::max(highest_m[at], height_m);
                ++at;
            }
        }
        for (std::size_t at = 0; at < points.size(); ++at) {
            variance_m2[at] -= mean_m[at] * mean_m[at];
            range_m[at] = highest_m[at] - lowest_m[at];
        }
    }
};

std::vector<DVec3> line(glm::dvec2 from, glm::dvec2 way, double length_m, double step_m = 0.1) {
    std::vector<DVec3> points;
    for (int at = 0; at * step_m < length_m; ++at) {
        points.push_back({from.x + way.x * at * step_m, topmost, from.y + way.y * at * step_m});
    }
    return points;
}

double mean(const std::vector<double>& values) {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

/// The length that holds most of the variance of stretches of 15 m, for samples 0.1 m apart.
double strongest_length_m(const std::vector<double>& heights_m) {
    constexpr std::size_t stretch = 150;
    double best_m = 0;
    double most = 0;
    for (int step = 0; step < 200; ++step) {
        const double length_m = 1.5 + 0.05 * step;
        double power = 0;
        for (std::size_t first = 0; first + stretch <= heights_m.size(); first += stretch / 2) {
            std::complex<double> sum;
            for (std::size_t at = 0; at < stretch; ++at) {
                sum += std::polar(1.0, 2 * pi * 0.1 * static_cast<double>(at) / length_m) *
                       heights_m[first + at];
            }
            power += std::norm(sum);
        }
        best_m = power > most ? length_m : best_m;
        most = std::max(most, power);
    }
    return best_m;
}

/// Of the wave whose phase speed is the current's, by bisection of the dispersion relation.
double stationary_length_m(double speed_mps, double depth_m) {
    double low = 1e-3;
    double high = 100;
    for (int halving = 0; halving < 50; ++halving) {
        const double k = (low + high) / 2;
        (gravity_mps2 / k * std::tanh(k * depth_m) > speed_mps * speed_mps ? low : high) = k;
    }
    return 2 * pi / low;
}

/// A river through (100, 100), 170 m long.
Scene reach(glm::dvec2 way, double slope, double speed_mps, double depth_m, double cell_m = 1) {
    const glm::dvec2 middle(100);
    Scene scene = scene_on({200, 200}, [&](double x, double z) {
        return 20 - slope * glm::dot(glm::dvec2(x, z) - middle, way);
    });
    scene.wind = {0};
    scene.bake_cell_m = cell_m;
    scene.rivers = {{.name = "river",
                     .points = {to_api(middle - 85.0 * way), to_api(middle + 85.0 * way)},
                     .width_m = {14},
                     .depth_m = {depth_m},
                     .speed_mps = speed_mps}};
    return scene;
}

TEST(Rapids, WavesStandAtTheLengthThatTheCurrentHolds) {
    struct Case {
        double mean_mps, depth_m, bearing, cell_m;
    };
    for (const auto [mean_mps, depth_m, bearing, cell_m] : {Case{1.8, 0.9, 0, 1},
                                                            {2.1, 1.2, 0.7, 1},
                                                            {2.5, 1.5, 2.0, 1},
                                                            {2.3, 2.0, 4.0, 0.5},
                                                            {2.3, 1.3, 5.5, 2}}) {
        const glm::dvec2 way(std::cos(bearing), std::sin(bearing));
        const Baked world(reach(way, 0.015, mean_mps, depth_m, cell_m));
        const SurfaceSample middle = world.at({100, 100});
        const double speed_mps = glm::length(flow_of(middle));
        ASSERT_GT(speed_mps, 2);
        ASSERT_LT(speed_mps, 3);
        const Watched watched(world, line(glm::dvec2(100) - 60.0 * way, way, 120));
        const double standing_m2 =
            std::inner_product(watched.mean_m.begin(), watched.mean_m.end(), watched.mean_m.begin(), 0.0) /
            1200;
        const double all_m2 = standing_m2 + mean(watched.variance_m2);
        const double length_m = strongest_length_m(watched.mean_m);
        const double expected_m = stationary_length_m(speed_mps, middle.depth_m);
        fmt::print("{:.2f} m/s: {:.2f} m high, {:.0f}% stands, {:.2f} m long against {:.2f}\n", speed_mps,
                   4 * std::sqrt(all_m2), 100 * standing_m2 / all_m2, length_m, expected_m);
        EXPECT_GT(4 * std::sqrt(all_m2), 0.3);
        EXPECT_LT(4 * std::sqrt(all_m2), 0.8);
        EXPECT_GT(standing_m2 / all_m2, 0.5);
        EXPECT_NEAR(length_m / expected_m, 1, 0.1);
    }
}

TEST(Rapids, ASlowReachAndADeepSmoothOneHaveNone) {
    for (const auto& [speed_mps, depth_m] : {std::pair{0.4, 1.0}, {0.9, 0.4}, {1.8, 6.0}}) {
        const Watched watched(Baked(reach({1, 0}, 0.001, speed_mps, depth_m)),
                              line({60, 100}, {1, 0}, 80, 0.5));
        const auto [low_m, high_m] = std::ranges::minmax(watched.mean_m);
        EXPECT_LT(high_m - low_m, 0.04) << speed_mps;
    }
}

double belanger_m(const SurfaceSample& before) {
    const double squared_froude =
        glm::dot(flow_of(before), flow_of(before)) / (gravity_mps2 * before.depth_m);
    return before.depth_m * (std::sqrt(1 + 8 * squared_froude) - 3) / 2;
}

TEST(Rapids, ASolvedJumpRisesToTheConjugateDepth) {
    for (const double tailwater_m : {0.85, 0.95}) {
        // A chute of 1 in 12 runs out on a level apron.
        Scene scene = scene_on(
            {120, 40},
            [](double x, double z) {
                return 10 + std::max(50 - x, 0.0) / 12 + (std::abs(z - 20) > 3 ? 3 : 0);
            },
            0.25);
        scene.wind = {0};
        scene.bake_cell_m = 0.25;
        scene.rivers = {{.name = "chute",
                         .points = {{25, 20}, {85, 20}},
                         .width_m = {6},
                         .discharge_m3s = 6,
                         .carve = false,
                         .flow = FlowModel::hydraulic,
                         .manning_n = 0.015,
                         .outflow_level_m = 10 + tailwater_m}};
        const Baked world(scene);
        const std::vector<DVec3> points = line({35, 20}, {1, 0}, 45, 0.25);
        const std::vector<SurfaceSample> water = surface_of(world, points, 0);
        const auto deep =
            std::ranges::find_if(water, [](const SurfaceSample& at) { return at.depth_m > 0.5; });
        ASSERT_GT(deep - water.begin(), 8);
        ASSERT_GT(water.end() - deep, 40);
        const SurfaceSample toe = *(deep - 4);
        const Watched watched(world, points);
        double behind_m = 0;
        for (auto at = deep + 8; at < deep + 40; ++at) {
            behind_m += (at->level_m + watched.mean_m[at - water.begin()]) / 32;
        }
        fmt::print("a jump of {:.2f} m, against {:.2f}\n", behind_m - toe.level_m, belanger_m(toe));
        EXPECT_NEAR((behind_m - toe.level_m) / belanger_m(toe), 1, 0.2);
    }
}

TEST(Rapids, AGuidedRiverJumpsWhereItSlowsThroughTheSpeedOfItsWaves) {
    for (const double discharge_m3s : {9.0, 10.5}) {
        Scene scene = reach({1, 0}, 0.003, 0, 1);
        scene.rivers = {{.name = "race",
                         .points = {{20, 100}, {98, 100}, {100, 100}, {180, 100}},
                         .width_m = {8},
                         .depth_m = {0.35, 0.35, 1.3, 1.3},
                         .discharge_m3s = discharge_m3s,
                         .section = ChannelSection::box,
                         .smooth = false}};
        const Baked world(scene);
        const auto [trough_m, crest_m] =
            std::ranges::minmax(Watched(world, line({99, 100}, {1, 0}, 7)).mean_m);
        const double expected_m = belanger_m(world.at({95, 100}));
        fmt::print("a jump of {:.2f} m, against {:.2f}\n", crest_m - trough_m, expected_m);
        EXPECT_NEAR((crest_m - trough_m) / expected_m, 1, 0.2);
    }
}

TEST(Rapids, WaterPilesUpBeforeARockAndDropsBehindIt) {
    Scene scene = reach({1, 0}, 0.001, 1.7, 5, 0.5);
    scene.rivers[0].depth_m = {2.5};
    scene.dressing.props = {{.kind = PropKind::boulder, .place = {100, 100}, .height_m = 19.5, .size_m = 3}};
    const Baked world(scene);
    double west = 100;
    double east = 100;
    while (!world.at({west, 100}).wet()) {
        west -= 0.1;
    }
    while (!world.at({east, 100}).wet()) {
        east += 0.1;
    }
    ASSERT_GT(east - west, 1);
    const Watched watched(world, {{west - 0.3, topmost, 100}, {east + 0.3, topmost, 100}});
    // Bernoulli: water that stops rises by its speed's head.
    EXPECT_NEAR(watched.mean_m[0] / (1.7 * 1.7 / (2 * gravity_mps2)), 1, 0.3);
    EXPECT_LT(watched.mean_m[1], -0.02);
}

Scene cliff(double discharge_m3s, double width_m) {
    Scene scene = scene_on(
        {160, 80}, [](double x, double) { return 30 - 0.002 * x - 7.5 * std::clamp(x - 60, 0.0, 2.0); }, 1);
    scene.wind = {0};
    scene.rivers = {{.name = "river",
                     .points = {{4, 40}, {156, 40}},
                     .width_m = {width_m},
                     .depth_m = {1},
                     .discharge_m3s = discharge_m3s}};
    return scene;
}

TEST(Rapids, APoolHeavesByItsFallsPowerAndItsRingsRunOutwards) {
    const Baked torrent(cliff(11, 9));
    ASSERT_EQ(torrent.info().falls.size(), 1);
    ASSERT_NEAR(torrent.info().falls[0].drop_m, 15, 1);
    const std::vector<DVec3> pool = line({64, 40}, {1, 0}, 12);
    const Watched watched(torrent, pool);
    const double trickle_m = std::ranges::max(Watched(Baked(cliff(0.05, 2)), pool).range_m);
    fmt::print("the pool heaves by {:.2f} m, and by {:.2f} under a trickle\n",
               std::ranges::max(watched.range_m), trickle_m);
    EXPECT_GT(std::ranges::max(watched.range_m), 0.3);
    EXPECT_LT(trickle_m, 0.15);

    // A wave that runs outwards rises where it slopes down that way.
    double outwards = 0;
    double either_way = 0;
    for (const glm::dvec2 way : {glm::dvec2(1, 0), glm::dvec2(0.8, 0.6), glm::dvec2(0.8, -0.6)}) {
        const std::vector<DVec3> points = line(glm::dvec2(65, 40) + 3.0 * way, way, 4);
        for (int moment = 0; moment < 20; ++moment) {
            const auto now = surface_of(torrent, points, 0.37 * moment);
            const auto next = surface_of(torrent, points, 0.37 * moment + 0.02);
            for (std::size_t at = 0; at < points.size(); ++at) {
                const double flux = (next[at].surface_m - now[at].surface_m) *
                                    glm::dot({now[at].normal.x, now[at].normal.z}, way);
                outwards += flux;
                either_way += std::abs(flux);
            }
        }
    }
    EXPECT_GT(outwards / either_way, 0.8);
}

TEST(Rapids, NormalsVelocitiesAndRaysAreThoseOfTheHeight) {
    constexpr double step = 0.004; // metres and seconds
    for (const Scene& scene : {reach({0.6, 0.8}, 0.02, 2.2, 1.2), cliff(11, 9)}) {
        const Baked world(scene);
        const glm::dvec2 middle = scene.rivers[0].speed_mps ? glm::dvec2(100) : glm::dvec2(69, 40);
        double slope_error = 0;
        double lift_error = 0;
        for (int sample = 0; sample < 200; ++sample) {
            const glm::dvec2 place =
                middle + 6.0 * glm::dvec2(hash_unit(1, sample), hash_unit(2, sample)) - 3.0;
            const double time_s = 1000 * hash_unit(3, sample);
            const auto height = [&](glm::dvec2 off, double later_s) {
                return surface_of(world, {{place.x + off.x, topmost, place.y + off.y}}, time_s + later_s)[0]
                    .surface_m;
            };
            const DVec3 point{place.x, topmost, place.y};
            MotionSample motion;
            must(sample_motion(world.snapshot(), time_s, {&point, 1}, {&motion, 1}));
            const Vec3 normal = motion.surface.normal;
            const glm::dvec2 slope = glm::dvec2(height({step, 0}, 0) - height({-step, 0}, 0),
                                                height({0, step}, 0) - height({0, -step}, 0)) /
                                     (2 * step);
            slope_error += glm::length(slope + glm::dvec2(normal.x, normal.z) / double{normal.y}) / 200;
            // Water at the surface stays there.
            const glm::dvec2 run = glm::dvec2(motion.velocity_mps.x, motion.velocity_mps.z) * step;
            lift_error +=
                std::abs((height(run, step) - height(-run, -step)) / (2 * step) - motion.velocity_mps.y) /
                200;

            const Ray ray{{place.x, motion.surface.level_m + 3, place.y}, {0, -1, 0}};
            RayHit hit;
            must(cast_rays(world.snapshot(), time_s, {&ray, 1}, {&hit, 1}));
            EXPECT_NEAR(hit.position.y, motion.surface.surface_m, 0.002);
        }
        EXPECT_LT(slope_error, 0.005);
        EXPECT_LT(lift_error, 0.02);
    }
}

TEST(Rapids, PaintAndTheLookCalmThem) {
    Scene painted = reach({1, 0}, 0.015, 2.3, 1.2);
    Scene glassy = painted;
    painted.paints = {{.outline = rectangle({50, 80}, {150, 120}), .waves = 0}};
    glassy.rivers[0].look = WaterLook{.amplitude = 0};
    for (const Scene& scene : {painted, glassy}) {
        for (const SurfaceSample& water : surface_of(Baked(scene), line({70, 100}, {1, 0}, 60, 0.7), 3)) {
            EXPECT_NEAR(water.surface_m, water.level_m, 1e-4);
        }
    }
}

} // namespace
} // namespace tarn::test
