// The shore at each level, against the terrain's contour.
#include "world/waves/seas.hpp"

namespace tarn::test {
namespace {

/// The water is wet wherever the ground is below it, and dry elsewhere, but within two cells of that line.
void expect_contour(const World& world, const Terrain& terrain, double level_m, Xz corner, Xz size) {
    const double leeway_m = 2 * world.info().cell_m;
    for (const DVec3 point : scattered(3000, corner, size)) {
        int below = 0;
        for (int way = 0; way < 9; ++way) {
            const glm::dvec2 place = glm::dvec2(point.x, point.z) +
                                     glm::dvec2(glm::ivec2(way % 3, way / 3) - 1) * (leeway_m * 0.7);
            below += terrain.height_at(to_api(place)) < level_m ? 1 : 0;
        }
        const SurfaceSample water = still_at(world, point);
        if (below % 9 == 0) {
            ASSERT_EQ(water.wet(), below == 9)
                << "at level " << level_m << ": " << point.x << ", " << point.z;
        }
        if (water.wet()) {
            ASSERT_NEAR(water.level_m, level_m, 1e-3);
        }
    }
}

TEST(Tides, TheShoreFollowsTheContourOfGentleAndFlatCoasts) {
    for (const double run : {8, 50, 300}) {
        Scene scene = sea_on({1408, 192}, 4, 1,
                             [&](double x, double z) { return (x - 700 + 20 * std::sin(z / 25)) / run; });
        scene.ocean->tide_m = {-2, 2};
        World world = world_of(scene);
        for (const double level_m : {-2.0, -0.7, 0.0, 0.05, 1.1, 1.8, 2.0}) {
            must(world.change_level(0, level_m));
            const double reach_m = std::min(2.3 * run + 25, 690.0);
            expect_contour(world, scene.terrain, level_m, {700 - reach_m, 10}, {2 * reach_m, 170});
        }
        EXPECT_THAT(error_text(world.change_level(0, 2.1)),
                    HasSubstr("give [ocean] a tide_m that reaches 2.1"));
        EXPECT_THAT(error_text(world.change_level(0, -2.1)), HasSubstr("down to -2.00 m"));
    }
}

TEST(Tides, OneThatIsNotStatedStillReachesItsContourOrIsRefused) {
    const Scene scene = sea_on({512, 128}, 4, 1, [](double x, double) { return (x - 200) / 50; });
    World world = world_of(scene);
    must(world.change_level(0, 1.8));
    expect_contour(world, scene.terrain, 1.8, {100, 10}, {400, 100});
    EXPECT_THAT(error_text(world.change_level(0, 3)), HasSubstr("tide_m"));
}

/// A bar 1 m high at x = 150 keeps the sea from a hollow 1 m deep.
Scene barred_coast() {
    return sea_on({384, 256}, 2, 1, [](double x, double z) {
        const double hollow = std::hypot(x - 200, z - 128) / 50;
        return x < 150      ? (x - 130) / 20
               : hollow < 1 ? 2 * hollow * hollow - 1
                            : 1 + (x - 150) / 20 * std::min(hollow - 1, 1.0);
    });
}

TEST(Tides, AHollowBehindABarIsSeaOnlyIfAStatedTideFillsIt) {
    Scene scene = barred_coast();
    World unstated = world_of(scene);
    const double highest_m = unstated.info().bodies[0].highest_tide_m;
    EXPECT_NEAR(highest_m, 1, 0.1);
    must(unstated.change_level(0, highest_m));
    for (double x = 158; x < 240; x += 0.5) {
        ASSERT_FALSE(still_at(unstated, {x, 0, 128}).wet()) << x;
    }
    scene.ocean->tide_m = {1.5, 1.5};
    World stated = world_of(scene);
    for (const double level_m : {-1.5, 0.0, 1.5}) {
        must(stated.change_level(0, level_m));
        expect_contour(stated, scene.terrain, level_m, {60, 20}, {300, 210});
    }
}

TEST(Tides, ARiversMouthAndALagoonFollowTheSea) {
    Scene scene = sea_on({512, 256}, 4, 1, [](double x, double) { return (x - 200) / 60; });
    scene.ocean->tide_m = {-1, 1.5};
    scene.rivers = {{.points = {{500, 60}, {350, 60}, {180, 60}}}};
    scene.lakes = {
        {.shore = {{170, 160}, {250, 160}, {250, 220}, {170, 220}}, .smooth = false, .level_m = 0}};
    World world = world_of(scene);
    must(world.change_level(1, 1.5));
    for (double x = 150; x < 280; x += 1) {
        for (const double z : {60, 190}) {
            ASSERT_NEAR(still_at(world, {x, 0, z}).level_m, 1.5, 0.01) << x << ", " << z;
        }
    }
}

TEST(Tides, ALakeRisesAsFarAsItsBanksHoldOrAsItIsBakedFor) {
    Scene scene = sea_on({256, 256}, 4, 1, [](double, double) { return 10; });
    scene.ocean.reset();
    scene.lakes = {{.name = "tarn", .shore = {{80, 128}, {128, 80}, {176, 128}, {128, 176}}, .level_m = 10}};
    EXPECT_THAT(error_text(world_of(scene).change_level(0, 11)), HasSubstr("give its [[lake]] a tide_m"));
    scene.lakes[0].tide_m = {-1, 1};
    World world = world_of(scene);
    must(world.change_level(0, 11));
    double x = 170;
    while (still_at(world, {x + 0.01, 0, 128}).wet()) {
        x += 0.01;
    }
    EXPECT_LT(still_at(world, {x, 0, 128}).depth_m, 0.02) << "it ends at the bank, and not in a wall";
    for (x += 0.5; x < 256; x += 0.5) {
        ASSERT_FALSE(still_at(world, {x, 0, 128}).wet()) << x;
    }

    scene = sea_on({512, 512}, 4, 1,
                   [](double east, double south) { return std::hypot(east - 256, south - 256) / 50; });
    scene.ocean.reset();
    const auto outline = rectangle({20, 20}, {490, 490});
    scene.lakes = {{.shore = {outline.begin(), outline.end()},
                    .smooth = false,
                    .level_m = 2,
                    .carve = false,
                    .tide_m = Interval{-1, 2}}};
    World reservoir = world_of(scene);
    for (const double level_m : {1.0, 4.0}) {
        must(reservoir.change_level(0, level_m));
        expect_contour(reservoir, scene.terrain, level_m, {10, 10}, {490, 490});
    }
}

} // namespace
} // namespace tarn::test
