// Live water among baked water, and as queries see it.
#include "bake/live/flood.hpp"

#include <tarn/floating.hpp>

namespace tarn::test {
namespace {

bool says(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
}

/// The middle of a hydraulic river is live.
Scene reach(double discharge_m3s) {
    Scene scene = scene_on(
        {200, 48}, [](double x, double z) { return 10 - 0.003 * x + 0.008 * std::pow(z - 24, 2); }, 1);
    scene.rivers = {{"river", {{0, 24}, {200, 24}}, {24}, {}, discharge_m3s, false}};
    scene.rivers[0].flow = FlowModel::hydraulic;
    scene.live_regions = {{rectangle({50, 0}, {150, 48}), scene.rivers[0].manning_n}};
    return scene;
}

TEST(LiveWorld, ARiverFlowsThroughAsBakedWithNoSeam) {
    Scene scene = reach(12);
    Flood world(scene);
    scene.live_regions.clear();
    const Baked baked(scene);
    world.run_to(300);
    for (double x = 40; x < 160; x += 0.5) {
        EXPECT_NEAR(world.at(x, 24).level_m, baked.at({x, 24}).level_m, 0.02) << x;
        EXPECT_NEAR(world.at(x, 24).flow_mps.x, baked.at({x, 24}).flow_mps.x, 0.06) << x;
    }
    EXPECT_NEAR(world.discharge_at(100), 12, 0.12);
    int asleep = 0;
    for (int minute = 6; minute < 26; ++minute) {
        world.run_to(60 * minute);
        asleep += world.live_report().stepped_cells == 0 ? 1 : 0;
    }
    EXPECT_GT(asleep, 12) << "a steady river mostly sleeps";
}

TEST(LiveWorld, ARaisedRiverSettlesToTheBakeOfThatDischarge) {
    Flood world(reach(12));
    must(world.change_discharge(0, 36, 30));
    world.run_to(600);
    const Flood raised(reach(36));
    for (int x = 70; x <= 130; x += 10) {
        EXPECT_NEAR(world.at(x, 24).level_m, raised.at(x, 24).level_m, 0.05) << x;
    }
    EXPECT_NEAR(world.discharge_at(100), 36, 0.4);
    for (double x = 40; x < 160; x += 0.25) {
        EXPECT_NEAR(world.at(x, 24).level_m, world.at(x + 0.25, 24).level_m, 0.04) << "a step at " << x;
    }
}

TEST(LiveWorld, ARiverAndTheSeaGoOnPastEachSideOfTheTerrain) {
    for (const glm::dvec2 way : {glm::dvec2(1, 0), glm::dvec2(-1, 0), glm::dvec2(0, 1), glm::dvec2(0, -1)}) {
        SCOPED_TRACE(testing::Message() << way.x << ", " << way.y);
        const glm::dvec2 middle(32);
        Scene scene = basin(
            {64, 64}, [&](double x, double z) { return -0.01 * glm::dot(glm::dvec2(x, z) - middle, way); });
        scene.live_regions[0].edge = LiveEdge::downhill;
        Scene coast = scene;
        scene.rivers = {{"river", {to_api(middle - 32.0 * way), to_api(middle + 32.0 * way)}, {8}, {1.2}, 2}};
        Flood river(scene);
        must(river.change_discharge(0, 3));
        river.run_to(300);
        double discharge_m3s = 0;
        for (int aside = -10; aside <= 10; ++aside) {
            const SurfaceSample water = river.at(32 + aside * way.y, 32 + aside * way.x);
            discharge_m3s += water.depth_m * glm::dot(flow_of(water), way);
        }
        EXPECT_NEAR(discharge_m3s, 3, 0.1);

        coast.ocean = Ocean{.level_m = 0.2, .tide_m = Interval{0, 1}};
        Flood sea(coast);
        must(sea.change_level(0, 0.5, 60));
        sea.run_to(300);
        EXPECT_NEAR(sea.at(32, 32).level_m, 0.5, 0.02);
    }
}

TEST(LiveWorld, TheTideComesInThroughABreach) {
    Scene scene =
        scene_on({96, 48}, [](double x, double) { return x < 40   ? -3
                                                         : x < 48 ? 2
                                                         : x < 90 ? -0.5
                                                                  : 3; }, 1);
    scene.terrain = scene_on(
                        {96, 48},
                        [&](double x, double z) {
                            return x > 44 && std::abs(z - 24) > 20 ? 3 : scene.terrain.height_at({x, z});
                        },
                        1)
                        .terrain;
    scene.ocean = Ocean{.tide_m = Interval{-1, 1}};
    scene.live_regions = {{rectangle({16, 0}, {96, 48})}};
    Flood world(scene);
    must(world.change_level(0, 0.8, 30));
    world.run_to(120);
    EXPECT_NEAR(world.at(30, 24).level_m, 0.8, 0.02);
    EXPECT_FALSE(world.at(70, 24).wet());
    const std::uint64_t revision = world.snapshot().ground_revision();
    must(world.change_ground({.outline = rectangle({38, 20}, {50, 28}), .to_m = -1}));
    EXPECT_NE(world.snapshot().ground_revision(), revision);
    EXPECT_EQ(world.ground({44, 24}).height_m, -1);
    EXPECT_EQ(world.ground({44, 24}).weight, 1);
    world.run_to(900);
    EXPECT_NEAR(world.at(70, 24).level_m, 0.8, 0.02);
    must(world.change_level(0, -0.2, 60));
    world.run_to(1800);
    EXPECT_NEAR(world.at(70, 24).level_m, -0.2, 0.02);
}

Scene slope_below_a_dam(LiveEdge edge) {
    Scene scene = basin({128, 16}, [](double x, double) { return -0.02 * x; });
    scene.live_regions[0].outline = rectangle({-1, -1}, {100, 17});
    scene.live_regions[0].edge = edge;
    dam_up(scene, 30.5, 2, std::nullopt);
    return scene;
}

TEST(LiveWorld, AGateHoldsUntilItIsOpenedAndTheFloodLeavesDownhill) {
    Flood world(slope_below_a_dam(LiveEdge::downhill));
    const double volume_m3 = world.volume_m3();
    world.run_to(10);
    EXPECT_FALSE(world.at(33, 8).wet());
    EXPECT_EQ(world.at(29, 8).level_m, 2);
    must(world.move_gate(GateId{1}, 1, 2));
    world.run_to(11);
    EXPECT_NEAR(world.snapshot().gates()[0].open, 0.5, 1e-9);
    world.run_to(400);
    EXPECT_LT(world.volume_m3(), 0.01 * volume_m3);
    EXPECT_FALSE(world.at(60, 8).wet());
    EXPECT_GT(world.flood({60, 8}).greatest_depth_m, 0.4);
    EXPECT_GT(world.flood({60, 8}).arrival_s, 13);
    EXPECT_GT(world.flood({90, 8}).arrival_s, world.flood({60, 8}).arrival_s + 3);
    EXPECT_FALSE(world.flood({120, 8}).is_live);

    Flood walled(slope_below_a_dam(LiveEdge::wall));
    must(walled.remove_gate(GateId{1}));
    walled.run_to(100);
    EXPECT_NEAR(walled.volume_m3(), volume_m3, 1e-4 * volume_m3);
}

TEST(LiveWorld, AFloodIsOrdinaryWaterToRaysAndFloaters) {
    Flood world(slope_below_a_dam(LiveEdge::downhill));
    const Snapshot before = world.snapshot();
    must(world.move_gate(GateId{1}, 1));
    constexpr double now_s = 8;
    world.run_to(now_s);
    const DVec3 point{45.3, -0.8, 8.2};
    MotionSample motion;
    must(sample_motion(world.snapshot(), now_s, {&point, 1}, {&motion, 1}));
    EXPECT_TRUE(motion.submerged);
    EXPECT_GT(motion.velocity_mps.x, 2);

    const Ray ray{{point.x + 10, 10, point.z}, {-10, motion.surface.surface_m - 10, 0}};
    RayHit hit;
    must(cast_rays(world.snapshot(), now_s, {&ray, 1}, {&hit, 1}));
    ASSERT_TRUE(hit.hit);
    EXPECT_NEAR(hit.position.x, point.x, 0.02);
    must(cast_rays(before, now_s, {&ray, 1}, {&hit, 1}));
    EXPECT_FALSE(hit.hit && hit.position.x > 32) << "a snapshot stays as it was";

    Floater crate = must(Floater::create(must(Solid::box({0.2, 0.2, 0.2})), {.mass_kg = 4}));
    const WaterForces forces =
        must(crate.forces(world.snapshot(), now_s, 0.01, {{{point.x, -0.6, point.z}}}));
    EXPECT_NEAR(forces.submerged_m3, 0.008, 1e-5);
    EXPECT_GT(forces.force_n.x, 10);
}

TEST(LiveWorld, BetweenStepsItIsInterpolated) {
    Scene scene = basin({16, 16}, [](double, double) { return 0; });
    fill(scene, {-5, -5}, {21, 21}, 1);
    scene.live_regions[0].rain_mmph = 9000;
    Flood world(scene);
    for (double time_s = 0; time_s < 0.5; time_s += 0.007) {
        world.run_to(time_s);
        EXPECT_NEAR(world.at(8, 8).level_m, 1 + 0.0025 * time_s, 2e-6) << time_s;
    }
}

TEST(LiveWorld, ARegionIsAddedAndRemovedAtRunTime) {
    Scene scene = scene_on(
        {512, 64},
        [](double x, double z) { return 0.001 * std::pow(x - 400, 2) + 0.002 * std::pow(z - 32, 2); }, 1);
    scene.lakes = {lake_in("pond", {10, 10}, {40, 40})};
    Flood world(scene);
    EXPECT_TRUE(says(error_text(world.add_spring({{400, 32}, 1})), "no live water"));
    world.run_to(1e6);
    const std::vector<Xz> outline = rectangle({360, 0}, {440, 64});
    EXPECT_TRUE(says(error_text(world.add_live({outline})), "ground: is needed"));
    const LiveId region = must(world.add_live({.outline = outline, .ground = &scene.terrain}));
    const SpringId spring = must(world.add_spring({{400, 32}, 5}));
    world.run_to(1e6 + 60);
    must(world.remove_spring(spring));
    world.run_to(1e6 + 1500);
    // A paraboloid holds pi h² / (2 sqrt(a b)).
    EXPECT_NEAR(world.at(400, 32).depth_m, std::sqrt(600 * std::sqrt(2e-6) / 3.14159), 0.01);
    EXPECT_EQ(world.at(400, 32).body, no_body);

    must(world.add_live({.outline = rectangle({0, 0}, {60, 60})}));
    EXPECT_NEAR(world.at(400, 32).depth_m, 0.52, 0.015) << "it outlasts a new layout";
    must(world.remove_live(region));
    EXPECT_FALSE(world.at(400, 32).wet());
    EXPECT_TRUE(world.at(25, 25).wet());
    EXPECT_TRUE(says(error_text(world.remove_live(region)), "names no region"));
}

TEST(LiveWorld, BadRequestsAreRefusedAndChangeNothing) {
    Flood world(slope_below_a_dam(LiveEdge::wall));
    const std::uint64_t before = world.live_checksum();
    const std::vector<Xz> outside = rectangle({110, 2}, {120, 9});
    const std::vector<Xz> broken{{1, 1}, {NAN, 4}, {5, 5}};
    for (const auto& [text, part] : std::initializer_list<std::pair<std::string, const char*>>{
             {error_text(world.add_live({broken})), "outline"},
             {error_text(world.add_live({.outline = outside, .manning_n = -1})), "manning_n"},
             {error_text(world.add_gate({outside, 3})), "points"},
             {error_text(world.add_spring({{120, 5}, 1})), "at"},
             {error_text(world.add_spring({{50, 5}, NAN})), "discharge_m3s"},
             {error_text(world.add_obstacle({outside, HUGE_VAL})), "top_m"},
             {error_text(world.move_gate(GateId{7}, 1)), "names no gate"},
             {error_text(world.move_gate(GateId{1}, 2)), "open"},
             {error_text(world.change_ground({outside, -1})), "holds no cell"},
             {error_text(world.change_discharge(0, 5)), "no river"},
             {error_text(world.advance(1e6)), "in one call"}}) {
        EXPECT_TRUE(says(text, part)) << text;
    }
    EXPECT_EQ(world.live_checksum(), before);
}

TEST(LiveWorld, ARegionPastTheLimitIsRefused) {
    Scene scene = scene_on({4000, 4000}, [](double, double) { return 0; }, 100);
    scene.lakes = {lake_in("pond", {10, 10}, {40, 40})};
    const std::vector<Xz> outline = rectangle({0, 0}, {2100, 2100});
    Flood world(scene);
    EXPECT_TRUE(says(error_text(world.add_live({.outline = outline, .ground = &scene.terrain})), "4200000"));
    scene.live_regions = {{outline}};
    EXPECT_TRUE(says(error_text(bake(scene)), "live[0].outline"));
}

} // namespace
} // namespace tarn::test
