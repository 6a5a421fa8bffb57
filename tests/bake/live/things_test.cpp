// Where regions, gates, springs, obstacles and rivers' ends meet each other.
#include "bake/live/flood.hpp"

namespace tarn::test {
namespace {

double flat(double /*x*/, double /*z*/) {
    return 0;
}

TEST(LiveThings, ARiverCarriesItsDischargeWhereverItBeginsAndEnds) {
    for (const double inside_m : {-5.0, 0.0, 1.0, 2.0, 5.0, 12.0}) {
        SCOPED_TRACE(inside_m);
        Scene scene = scene_on({80, 48}, [](double x, double) { return -0.002 * x; }, 1);
        scene.rivers = {{"river", {{10 + inside_m, 24}, {70 - inside_m, 24}}, {20}, {1}, 3}};
        scene.live_regions = {{rectangle({10, 0}, {70, 48})}};
        Flood world(scene);
        const double baked_m = world.at(40, 24).level_m;
        world.run_to(800);
        EXPECT_NEAR(world.discharge_at(40), 3, 0.1);
        EXPECT_NEAR(world.at(40, 24).level_m, baked_m, 0.12);
    }
}

TEST(LiveThings, ARiverLeavesTheRestOfTheOutlineAsItIsStated) {
    for (const LiveEdge edge : {LiveEdge::downhill, LiveEdge::wall}) {
        Scene scene = scene_on(
            {64, 56}, [](double x, double z) { return -0.002 * x - 0.03 * std::max(z - 22, 0.0); }, 1);
        scene.live_regions = {{.outline = rectangle({10, 2}, {50, 50}), .edge = edge}};
        scene.gates = {{{{0, 20}, {64, 20}}, 10}};
        scene.springs = {{{30, 40}, 0.5}};
        Flood alone(scene);
        scene.rivers = {{"river", {{0, 10}, {64, 10}}, {6}, {1.5}, 1}};
        Flood beside(scene);
        alone.run_to(200);
        beside.run_to(200);
        EXPECT_NEAR(beside.at(30, 49).depth_m, alone.at(30, 49).depth_m, 0.02);
    }
}

TEST(LiveThings, RainKeepsToItsRegion) {
    Scene scene = basin({48, 8}, flat);
    scene.live_regions = {{.outline = rectangle({1, 1}, {6, 6}), .rain_mmph = 3600},
                          {rectangle({10, 1}, {40, 6})}};
    for (int order = 0; order < 2; ++order, std::ranges::reverse(scene.live_regions)) {
        Flood world(scene);
        world.run_to(100);
        EXPECT_NEAR(world.at(3, 3).depth_m, 0.1, 1e-3);
        EXPECT_NEAR(world.volume_m3(), 36 * 0.1, 1e-3);
    }
}

TEST(LiveThings, AGateOneCellWideOpensBetweenTwoThatHold) {
    Scene scene = basin({32, 24}, flat);
    fill(scene, {-5, -5}, {15.5, 29}, 1);
    scene.gates = {{{{15.5, -1}, {15.5, 10.5}}, 2},
                   {{{15.5, 10.5}, {15.5, 11.5}}, 2, 20},
                   {{{15.5, 11.5}, {15.5, 25}}, 2}};
    Flood world(scene);
    world.run_to(20);
    EXPECT_FALSE(world.at(17, 11).wet());
    world.run_to(80);
    EXPECT_GT(world.at(25, 11).depth_m, 0.1);
}

TEST(LiveThings, ASpringStaysOnItsSideOfAGate) {
    Flood world(basin({48, 32}, flat));
    must(world.add_spring({{29, 16}, 10}));
    must(world.add_gate({std::vector<Xz>{{30.5, -1}, {30.5, 33}}, 10}));
    world.run_to(30);
    EXPECT_NEAR(world.volume_m3(), 300, 0.03);
    EXPECT_EQ(world.flood({31, 16}).greatest_depth_m, 0);
}

TEST(LiveThings, AGateReachesDownIntoADitch) {
    Flood world(basin({32, 16}, flat));
    must(world.add_gate({std::vector<Xz>{{15.5, 2}, {15.5, 14}}, 0}));
    must(world.change_ground({rectangle({2, 5}, {30, 10}), -2}));
    must(world.move_gate(GateId{1}, 0.75));
    EXPECT_EQ(world.snapshot().gates()[0].top_m(), -1.5);
}

TEST(LiveThings, WhatIsDisplacedMakesALowWave) {
    Scene scene = basin({96, 96}, flat);
    fill(scene, {-5, -5}, {101, 101}, 5);
    Flood world(scene);
    const double volume_m3 = world.volume_m3();
    must(world.add_obstacle({rectangle({38, 38}, {58, 58}), 9}));
    world.run_to(0.1);
    EXPECT_NEAR(world.flood({37, 48}).greatest_depth_m, 5.5, 0.05);
    EXPECT_NEAR(world.volume_m3(), volume_m3, 1e-6 * volume_m3);
}

TEST(LiveThings, SmallDigsAddUp) {
    Flood world(basin({8, 8}, flat));
    for (int frame = 0; frame < 300; ++frame) {
        must(world.change_ground({rectangle({2, 2}, {6, 6}), -0.02 / 60}));
    }
    EXPECT_NEAR(world.ground({4, 4}).height_m, -0.1, 1e-3);
}

} // namespace
} // namespace tarn::test
