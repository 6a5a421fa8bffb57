// Swell, surf and swash against linear theory and Stockdon's run-up.
#include "world/waves/seas.hpp"

#include <fmt/core.h>

namespace tarn::test {
namespace {

Scene deep_sea() {
    Scene scene = sea_on({512, 512}, 256, 8, [](double, double) { return -500; });
    scene.ocean->depth_m = 500;
    return scene;
}

/// Between the times at which the surface rises through its level.
double mean_period_s(const World& world, DVec3 place, double step_s) {
    constexpr int steps = 4000;
    int crossings = 0;
    for (int step = 0, was_above = 1; step < steps; ++step) {
        const int above = surface_at(world, step * step_s, place).surface_m > 0 ? 1 : 0;
        crossings += above > std::exchange(was_above, above) ? 1 : 0;
    }
    return steps * step_s / crossings;
}

TEST(Swell, HasItsHeightAndPeriodInDeepWater) {
    World world = world_of(deep_sea());
    for (const Swell swell : {Swell{0.3, 5, 10}, {2, 12, 250}, {6, 20, 133}}) {
        must(world.change_swell(0, swell));
        const double height_m = significant_height_m(world, {256, 256}, {2000, 2000});
        const double period_s = mean_period_s(world, {100, 0, 100}, swell.period_s / 20);
        fmt::print("{} m, {} s: {:.3f} m, {:.2f} s\n", swell.height_m, swell.period_s, height_m, period_s);
        EXPECT_NEAR(height_m / swell.height_m, 1, 0.1);
        EXPECT_NEAR(period_s / swell.period_s, 1, 0.05);
    }
}

TEST(Swell, TwoAddTheirEnergiesAndEachGoesItsOwnWay) {
    Scene scene = deep_sea();
    scene.swells = {{1.5, 8, 0}, {2, 14, 270}};
    const World world = world_of(scene);
    EXPECT_NEAR(significant_height_m(world, {256, 256}, {2000, 2000}), 2.5, 0.25);
    // Water under a crest moves the way that its wave goes, at the height times the wave's radians a second.
    const auto points = scattered(4000, {0, 0}, {4000, 4000}, topmost);
    std::vector<MotionSample> motions(points.size());
    must(sample_motion(world.snapshot(), 3, points, motions));
    glm::dvec2 carried{};
    for (const MotionSample& motion : motions) {
        carried +=
            glm::dvec2(motion.velocity_mps.x, motion.velocity_mps.z) * motion.surface.surface_m / 4000.0;
    }
    EXPECT_NEAR(carried.x / (2 * 2 / 16.0 * 2 * pi / 14), 1, 0.15);
    EXPECT_NEAR(carried.y / (1.5 * 1.5 / 16 * 2 * pi / 8), 1, 0.15);
}

TEST(Swell, ComesWithoutAJumpAndOutlastsAChangeOfWind) {
    World world = world_of(deep_sea());
    const auto points = scattered(32, {0, 0}, {500, 500});
    must(world.change_swell(0, {2, 12, 250}, 20));
    auto before = surface_at(world, 0, points);
    for (int frame = 1; frame <= 600; ++frame) {
        must(world.advance(frame / 30.0));
        const auto now = surface_at(world, 0, points);
        for (std::size_t at = 0; at < points.size(); ++at) {
            ASSERT_NEAR(now[at].surface_m, before[at].surface_m, 0.03) << frame;
        }
        before = now;
    }
    must(world.change_wind(3, 90, 10));
    must(world.advance(25));
    EXPECT_NEAR(significant_height_m(world, {256, 256}, {2000, 2000}), 2, 0.2);
}

TEST(Swell, BadOnesAreRefusedByName) {
    Scene scene = deep_sea();
    World world = world_of(scene);
    EXPECT_THAT(error_text(world.change_swell(2, {})), HasSubstr("swell: is 2"));
    EXPECT_THAT(error_text(world.change_swell(0, {NAN})), HasSubstr("height_m"));
    EXPECT_THAT(error_text(world.change_swell(0, {5, 3})), HasSubstr("at least 6.4"));
    EXPECT_THAT(error_text(world.change_wind_sea({.period_s = 0})), HasSubstr("period_s"));
    scene.swells = {{1}, {1}, {1}};
    EXPECT_THAT(error_text(bake(scene)), HasSubstr("swell[2]"));
}

TEST(StatedSea, HasItsHeightAndPeriodWhateverTheWind) {
    Scene scene = deep_sea();
    for (const Wind& wind : {Wind{.height_m = 2, .period_s = 7},
                             {.speed_mps = 20, .height_m = 0.5, .period_s = 4},
                             {.speed_mps = 0, .height_m = 3, .period_s = 6},
                             {.speed_mps = 9, .height_m = 1}}) {
        scene.wind = wind;
        const World world = world_of(scene);
        EXPECT_EQ(world.info().wind, wind);
        EXPECT_NEAR(significant_height_m(world, {256, 256}, {2000, 2000}) / *wind.height_m, 1, 0.1);
        if (wind.period_s) { // JONSWAP's mean period between crossings is 0.78 of its peak's
            EXPECT_NEAR(mean_period_s(world, {100, 0, 100}, *wind.period_s / 20) / *wind.period_s, 0.78,
                        0.08);
        }
    }
}

/// The land is to the east of x = `shore_x`.
Scene plane_beach(double slope, double shore_x, double length_m, double cell_m, Swell swell) {
    Scene scene =
        sea_on({shore_x + 128, length_m}, 8, cell_m, [&](double x, double) { return slope * (x - shore_x); });
    scene.ocean->depth_m = slope * shore_x;
    scene.swells = {swell};
    return scene;
}

/// Of the crests, from the shore's normal: the way in which the surface slopes most.
double heading_deg(const World& world, double x, Xz span_z) {
    const auto points = scattered(200, {x, span_z.x}, {0, span_z.z - span_z.x});
    glm::dvec3 moments{};
    for (int moment = 0; moment < 60; ++moment) {
        for (const SurfaceSample& water : surface_at(world, 1000 * hash_unit(6, moment), points)) {
            const glm::dvec2 slope = glm::dvec2(water.normal.x, water.normal.z) / double{water.normal.y};
            moments += glm::dvec3(slope * slope, slope.x * slope.y);
        }
    }
    return std::abs(glm::degrees(std::atan2(2 * moments.z, moments.x - moments.y) / 2));
}

TEST(Surf, ObeysSnellsLawAndShoalsOnAPlaneBeach) {
    constexpr double slope = 1.0 / 25;
    constexpr double shore_x = 1000;
    constexpr double period_s = 7;
    World world = world_of(plane_beach(slope, shore_x, 3000, 2, {}));
    const double deep_k = wavenumber(period_s, 1000);
    glm::dvec2 worst{};
    for (const double deep_deg : {0, 27, 48}) {
        must(world.change_swell(0, {0.6, period_s, 270 + deep_deg}));
        for (const double depth_m : {15.0, 8.0, 4.0, 2.0}) {
            const double k = wavenumber(period_s, depth_m);
            const double angle = std::asin(std::sin(glm::radians(deep_deg)) * deep_k / k);
            const double shoaling =
                std::sqrt(k / deep_k / (1 + 2 * k * depth_m / std::sinh(2 * k * depth_m)));
            const double expected_m =
                0.6 * shoaling * std::sqrt(std::cos(glm::radians(deep_deg)) / std::cos(angle));
            const double x = shore_x - depth_m / slope;
            const glm::dvec2 errors =
                glm::abs(glm::dvec2(heading_deg(world, x, {1600, 2800}) - glm::degrees(angle),
                                    significant_height_m(world, {x, 2200}, {1, 600}) / expected_m - 1));
            EXPECT_LT(errors.x, 5) << deep_deg << " at " << depth_m;
            EXPECT_LT(errors.y, 0.15) << deep_deg << " at " << depth_m;
            worst = glm::max(worst, errors);
        }
    }
    fmt::print("at most {:.1f} degrees from Snell, and {:.1f}% from shoaling\n", worst.x, 100 * worst.y);
}

TEST(Surf, RunsUpAsFarAsStockdonFoundAndBreaksWithASteepFace) {
    constexpr Swell swell{2, 11, 270};
    const double root = std::sqrt(swell.height_m * gravity_mps2 * swell.period_s * swell.period_s / (2 * pi));
    for (const double slope : {1.0 / 10, 1.0 / 30}) {
        constexpr double shore_x = 384;
        const World world = world_of(plane_beach(slope, shore_x, 384, 1, swell));
        std::vector<DVec3> line(900);
        for (int at = 0; DVec3 & point : line) {
            point = {shore_x - 140 + 0.25 * at++, 0, 192};
        }
        std::vector<double> runups_m(80, -1);
        double steepest = 0;
        int drained = 0;
        for (int step = 0; step < 16 * std::ssize(runups_m); ++step) {
            const auto waters = surface_at(world, step * swell.period_s / 16, line);
            for (const SurfaceSample& water : waters) {
                if (water.wet()) {
                    ASSERT_GT(water.surface_m, water.level_m - water.depth_m);
                    runups_m[step / 16] = std::max<double>(runups_m[step / 16], -water.depth_m);
                    steepest = std::max<double>(steepest, water.normal.x / water.normal.y);
                }
            }
            drained += waters[4 * 141].wet() ? 0 : 1;
        }
        std::ranges::sort(runups_m, std::greater());
        const double expected_m =
            1.1 * (0.35 * slope * root + root * std::sqrt(0.563 * slope * slope + 0.004) / 2);
        fmt::print("1 in {:.0f}: {:.2f} m against Stockdon's {:.2f}; a face of {:.0f} degrees\n", 1 / slope,
                   runups_m[1], expected_m, glm::degrees(std::atan(steepest)));
        EXPECT_NEAR(runups_m[1] / expected_m, 1, 0.3);
        EXPECT_LT(runups_m.back(), 0.7 * runups_m[1]) << "they come in sets";
        EXPECT_GT(steepest, 1);
        EXPECT_GT(drained, 100);
        EXPECT_FALSE(still_at(world, {shore_x + 1, 0, 192}).wet());
    }
}

TEST(Surf, PeaksOverABar) {
    Scene scene = sea_on({768, 512}, 8, 2, [](double x, double) {
        return -14 + 11.5 * std::exp(-std::pow((x - 400) / 60, 2));
    });
    scene.swells = {{0.8, 12, 270}};
    const World world = world_of(scene);
    EXPECT_GT(significant_height_m(world, {395, 256}, {2, 80}),
              1.3 * significant_height_m(world, {200, 256}, {2, 80}));
}

} // namespace
} // namespace tarn::test
