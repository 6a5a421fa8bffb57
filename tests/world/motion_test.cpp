// Velocity and normals against central differences of the surface's height.
#include "world/asking.hpp"

#include <tarn/bake.hpp>

#include <iostream>

namespace tarn::test {
namespace {

/// The rows of docs/measurements.md, in per cent to one decimal.
struct Allowed {
    double rise = 0;
    double slope = 0;
};
constexpr Allowed at_sea{0.8, 1.3};
constexpr Allowed in_surf{3.5, 1.5};
constexpr Allowed on_a_lake{0.9, 0.8};
constexpr Allowed on_a_river{1.4, 3.9};
constexpr Allowed in_pools{3.6, 2.3};

using Where = std::function<bool(const SurfaceSample&)>;

/// Sums of squares, of the waves' part alone: a fall's own slope would hide any error.
struct Misfit {
    double error = 0;
    double signal = 0;

    void add(glm::dvec2 given, glm::dvec2 measured, glm::dvec2 when_still) {
        error += glm::dot(given - measured, given - measured);
        signal += glm::dot(measured - when_still, measured - when_still);
    }
    [[nodiscard]] double rms() const { return std::sqrt(error / signal); }
};

glm::dvec2 slope_of(const SurfaceSample& water) {
    return glm::dvec2(water.normal.x, water.normal.z) / -double{water.normal.y};
}

/// At seeded places and times in a rectangle, wherever `where` holds.
void expect_true_motion(const std::string& name, Allowed allowed, const World& world, Xz corner, Xz size,
                        const Where& where = {}, std::uint64_t seed = 1) {
    constexpr double step_m = 1.0 / 128;
    constexpr double step_s = 1.0 / 512;
    constexpr int wanted = 400;
    Misfit rise;
    Misfit slope;
    int found = 0;
    for (std::int64_t at = 0; at < 200'000 && found < wanted; ++at) {
        // Floats hold these places exactly. The baked fields have kinks at whole metres, so keep off those.
        const auto pick = [&](double first, double span, int axis) {
            const double place = std::round((first + span * hash_unit(seed, at, axis)) / step_m) * step_m;
            return std::floor(place) + std::clamp(glm::fract(place), 2 * step_m, 1 - 2 * step_m);
        };
        const DVec3 point{pick(corner.x, size.x, 0), topmost, pick(corner.z, size.z, 1)};
        const SurfaceSample still = still_at(world, point);
        if (!still.wet() || still.shore_m < 0.05 || still.depth_m < 0.02 || (where && !where(still))) {
            continue;
        }
        ++found;
        const double time_s = 2000 * hash_unit(seed, at, 2);
        MotionSample water;
        must(sample_motion(world.snapshot(), time_s, {&point, 1}, {&water, 1}));
        const auto change_m = [&](glm::dvec2 by_m, double by_s) {
            return (surface_at(world, time_s + by_s, {point.x + by_m.x, topmost, point.z + by_m.y})
                        .surface_m -
                    surface_at(world, time_s - by_s, {point.x - by_m.x, topmost, point.z - by_m.y})
                        .surface_m) /
                   2;
        };
        slope.add(slope_of(water.surface),
                  glm::dvec2(change_m({step_m, 0}, 0), change_m({0, step_m}, 0)) / step_m, slope_of(still));
        // The kinematic condition: water at the surface rises as the surface does along the water's path.
        const glm::dvec2 along_mps(water.velocity_mps.x, water.velocity_mps.z);
        rise.add({water.velocity_mps.y, 0}, {change_m(along_mps * step_s, step_s) / step_s, 0},
                 {glm::dot(slope_of(still), glm::dvec2(still.flow_mps.x, still.flow_mps.z)), 0});
    }
    EXPECT_EQ(found, wanted) << name;
    EXPECT_LT(100 * rise.rms(), allowed.rise + 0.05) << name;
    EXPECT_LT(100 * slope.rms(), allowed.slope + 0.05) << name;
    std::cout << name << ": vertical velocity " << 100 * rise.rms() << "% off, slope " << 100 * slope.rms()
              << "%\n";
}

Scene scene_on(const std::function<double(glm::dvec2)>& height_m) {
    constexpr int side = 65;
    constexpr double cell_m = 4;
    Scene scene{.terrain = {side, side, {cell_m, cell_m}}};
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            scene.terrain.heights_m.push_back(static_cast<float>(height_m(glm::dvec2(column, row) * cell_m)));
        }
    }
    return scene;
}

TEST(Motion, IsTheSurfacesOwnAtSeaAndInSurfUnderSeededWinds) {
    World sea = loaded(isles::file(1024));
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
        const double wind_mps = 2 + 4 * (static_cast<double>(seed) + hash_unit(seed, 0));
        must(sea.change_wind(wind_mps, 360 * hash_unit(seed, 1)));
        const std::string wind = " at " + std::to_string(std::lround(wind_mps)) + " m/s";
        expect_true_motion("sea" + wind, at_sea, sea, {-400, -400}, {300, 300}, {}, seed);
        expect_true_motion(
            "surf" + wind, in_surf, sea, {450, 450}, {500, 500},
            [](const auto& water) { return water.depth_m < 2; }, seed);
    }
}

TEST(Motion, IsTheSurfacesOwnOnABakedCoastWithCovesAndBars) {
    Scene scene = scene_on([](glm::dvec2 place) {
        return 0.08 * (place.x - 180) + 1.5 * std::sin(place.y / 14) + 0.5 * std::sin(place.x / 5);
    });
    scene.wind = {11, 250, 40'000};
    scene.ocean = Ocean{};
    const World coast = loaded(must(bake(scene)));
    expect_true_motion("coast", in_surf, coast, {}, {256, 256},
                       [](const auto& water) { return water.depth_m < 4; });
    expect_true_motion("swash", in_surf, coast, {}, {256, 256},
                       [](const auto& water) { return water.depth_m < 0.5; });
    scene.swells = {{1.5, 11, 280}, {0.8, 7, 200}};
    expect_true_motion("swell", in_surf, loaded(must(bake(scene))), {}, {256, 256});
}

TEST(Motion, IsTheSurfacesOwnOnABakedRiverFromItsRapidsToItsLake) {
    Scene scene = scene_on([](glm::dvec2 place) {
        return 20 + 0.004 * std::max(190 - place.x, 0.0) + 0.06 * std::max(80 - place.x, 0.0);
    });
    scene.wind = {7, 200};
    const auto shore = rectangle({190, 80}, {245, 175});
    scene.lakes.push_back({.name = "lake", .shore = {shore.begin(), shore.end()}});
    scene.rivers.push_back({.name = "river",
                            .points = {{8, 128}, {50, 110}, {90, 140}, {140, 115}, {200, 128}},
                            .discharge_m3s = 9,
                            .look = WaterLook{.amplitude = 1.4F, .speed = 1.25F}});
    scene.dressing.rules.push_back({.per_hectare = 200, .shore_m = {0.5, 4}});
    const World valley = loaded(must(bake(scene)));
    expect_true_motion("rapids", on_a_river, valley, {10, 90}, {70, 70});
    expect_true_motion("river", on_a_river, valley, {90, 90}, {85, 70});
    expect_true_motion("banks", on_a_river, valley, {10, 90}, {165, 70},
                       [](const auto& water) { return water.shore_m < 1; });
    expect_true_motion("mouth", on_a_river, valley, {178, 120}, {30, 16});
    expect_true_motion("lake", on_a_lake, valley, {205, 80}, {40, 95});
}

TEST(Motion, HasADriftOfAboutTwoPerCentOfTheWindThatTurnsWithItAndFadesWithDepth) {
    Scene scene = scene_on([](glm::dvec2) { return -30.0; });
    scene.wind = {10, 270};
    scene.ocean = Ocean{.look = WaterLook{.amplitude = 0}};
    World sea = loaded(must(bake(scene)));
    const auto velocity_at = [&](double y) {
        const DVec3 point{100, y, 100};
        MotionSample motion;
        must(sample_motion(sea.snapshot(), 0, {&point, 1}, {&motion, 1}));
        return to_glm(motion.velocity_mps);
    };
    EXPECT_LT(glm::distance(velocity_at(0), {0.2, 0, 0}), 0.005);
    EXPECT_LT(glm::length(velocity_at(-5)), 0.005);
    must(sea.change_wind(5, 0));
    EXPECT_LT(glm::distance(velocity_at(0), {0, 0, 0.1}), 0.005);
}

TEST(Motion, IsTheSurfacesOwnInPoolsOfSeededCurrentsAndLooks) {
    World world = loaded(brook::file());
    expect_true_motion("brook", on_a_river, world, {5, 26}, {90, 12});
    must(world.change_wind(14, 40));
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        const auto between = [&](int which, double low, double high) {
            return static_cast<float>(glm::mix(low, high, hash_unit(seed, 7, which)));
        };
        WaterType water = water_named("pool " + std::to_string(seed), between(0, 0.5, 1.5));
        water.look.speed = between(1, 0.5, 1.5);
        const float flow_mps = 0.12F * static_cast<float>(seed * seed);
        const PoolId pool = must(world.add_pool({.outline = rectangle({-500, -500}, {-100, -100}),
                                                 .level_m = 3,
                                                 .depth_m = between(2, 0.3, 2),
                                                 .flow_mps = {0.6F * flow_mps, -0.8F * flow_mps},
                                                 .water = must(world.add_water(water))}));
        expect_true_motion(water.name, in_pools, world, {-250, -350}, {150, 100}, {}, seed);
        must(world.remove_pool(pool));
    }
}

} // namespace
} // namespace tarn::test
