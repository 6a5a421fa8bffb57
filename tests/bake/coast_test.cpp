// Coasts as elevation models give them, most of which hold no sea bed.
#include "bake/baked.hpp"

#include <gmock/gmock.h>

#include <numbers>

namespace tarn::test {
namespace {

using testing::HasSubstr;

/// A cone 100 m in radius in a sea that the terrain shows as a flat.
Scene island(double flat_m, double level_m) {
    Scene scene = scene_on(
        {1280, 400},
        [&](double x, double z) { return flat_m + std::max(10 - 0.1 * std::hypot(x - 200, z - 200), 0.0); },
        8);
    scene.bake_cell_m = 8;
    scene.ocean = Ocean{level_m};
    return scene;
}

TEST(Coast, ASeaThatIsAFlatGetsABedThatShelvesToItsDepth) {
    for (const auto& [flat_m, level_m] : {std::pair{0.0, 0.0}, {-0.3, 0.0}, {1897.3, 1897.3}, {0.0, 1.0}}) {
        Scene scene = island(flat_m, level_m);
        scene.ocean->depth_m = 20;
        const Baked world(scene);
        const double radius_m = 100 - 10 * (level_m - flat_m);
        EXPECT_FALSE(world.at({200 + radius_m - 8, 200}).wet());
        EXPECT_NEAR(world.info().bodies[0].area_m2, 1280 * 400 - std::numbers::pi * radius_m * radius_m,
                    2 * std::numbers::pi * 100 * 4);
        EXPECT_LT(world.at({200 + radius_m + 16, 200}).depth_m, 1.2);
        double depth_m = 0;
        for (double x = 312; x < 1400; x += 16) {
            const SurfaceSample water = world.at({x, 200});
            ASSERT_GT(water.depth_m, x < 1280 ? depth_m - 0.01 : 19.9) << x;
            depth_m = water.depth_m;
        }
        EXPECT_NEAR(world.at({1000, 200}).depth_m, 20, 0.01);
        EXPECT_EQ(world.ground({1000, 200}).weight, 1);
        EXPECT_THAT(world.report(), HasSubstr("ocean: has no bed in the terrain"));
    }
}

TEST(Coast, AFringeOfNoiseBelowAFlatSeaDoesNotHideIt) {
    Scene scene = island(0, 0);
    std::ranges::replace_if(
        scene.terrain.heights_m, [](float height_m) { return height_m > 0 && height_m < 1.2F; }, -1.0F);
    EXPECT_NEAR(Baked(scene).at({1000, 200}).depth_m, 30, 0.01);
    scene.ocean->level_m = -20;
    EXPECT_THAT(Baked(scene).report(), HasSubstr("covers none of the terrain"));
}

TEST(Coast, ARealBedInWholeMetresIsLeftAsItIs) {
    Scene scene = scene_on({600, 160}, [](double x, double) { return std::round(3 - x / 50); }, 8);
    scene.bake_cell_m = 8;
    scene.ocean = Ocean{};
    const Baked world(scene);
    EXPECT_NEAR(world.at({400, 80}).depth_m, 5, 0.01);
    EXPECT_EQ(world.report(), "");
}

/// The sea is west of a dike at x = 200, and a polder east of it runs to the terrain's edge.
Scene polder(double sea_m) {
    Scene scene =
        scene_on({400, 200}, [=](double x, double) { return x < 190   ? sea_m
                                                            : x < 210 ? 4
                                                                      : -2; }, 4);
    scene.bake_cell_m = 4;
    scene.ocean = Ocean{};
    return scene;
}

TEST(Coast, EachSeparateSeaIsReportedAndTheSceneSaysWhichIsSea) {
    Scene scene = polder(-6);
    const std::string report = Baked(scene).report();
    EXPECT_THAT(report, HasSubstr("a separate sea of 3.76 ha")); // 47 samples of 4 m, by 200 m
    EXPECT_THAT(report, HasSubstr("a separate sea of 3.84 ha"));

    const Ocean choices[] = {{.at = {{50, 100}}},
                             {.polygons = {{rectangle({-50, -50}, {220, 250})}}}, // strays over the dike
                             {.polygons = {{rectangle({20, 20}, {60, 60})}}}};
    for (const Ocean& ocean : choices) {
        scene.ocean = ocean;
        const Baked world(scene);
        EXPECT_NEAR(world.at({150, 100}).depth_m, 6, 0.01);
        EXPECT_FALSE(world.at({216, 100}).wet() || world.at({300, 100}).wet());
        EXPECT_THAT(world.report(), HasSubstr("3.84 ha below the sea's level stay dry"));
        EXPECT_GT(world.ground({396, 100}).height_m, 0) << "the sea off the terrain is held back";
    }
    scene.ocean = Ocean{.at = {{200, 100}}};
    EXPECT_THAT(error_text(bake(scene)),
                HasSubstr("ocean.at: has [200, 100], where the ground is at 4.00 m"));
}

TEST(Coast, BesideASeaThatIsAFlatLowerLandIsDryUnlessItIsNamed) {
    Scene scene = polder(0);
    EXPECT_FALSE(Baked(scene).at({300, 100}).wet());
    scene.ocean->at = {{50, 100}, {300, 100}};
    EXPECT_NEAR(Baked(scene).at({300, 100}).depth_m, 2, 0.01);
}

double wave_height_m(const Baked& world, glm::dvec2 place) {
    double squares = 0;
    for (int step = 0; step < 200; ++step) {
        SurfaceSample water;
        must(sample_surface(world.snapshot(), 0.37 * step, std::array{DVec3{place.x, topmost, place.y}},
                            {&water, 1}));
        squares += std::pow(water.surface_m - water.level_m, 2) / 200;
    }
    return 4 * std::sqrt(squares);
}

TEST(Coast, ALagoonAtSeaLevelKeepsItsOwnWaterAndWaves) {
    for (const std::optional<double> level_m : {std::optional(0.0), std::optional<double>()}) {
        Scene scene = scene_on({400, 200}, [](double x, double) { return std::max(-8.0, (x - 360) / 5); }, 4);
        scene.bake_cell_m = 4;
        scene.wind = {.speed_mps = 10, .fetch_m = 50'000};
        scene.ocean = Ocean{};
        scene.lakes = {lake_in("lagoon", {250, 50}, {350, 150}, level_m)};
        scene.lakes[0].water = "pond";
        const Baked world(scene);
        for (const double x : {256.0, 300.0, 340.0}) {
            EXPECT_EQ(world.info().waters.at(world.at({x, 100}).water).name, "pond") << x;
            EXPECT_EQ(world.at({x, 100}).level_m, 0);
        }
        // Height goes as the root of fetch, here 50 m and 50 km.
        EXPECT_LT(wave_height_m(world, {300, 100}), 0.15 * wave_height_m(world, {100, 100}));
        EXPECT_GT(world.at({252, 100}).shore_m, 50) << "its outline is no shore";
    }
}

} // namespace
} // namespace tarn::test
