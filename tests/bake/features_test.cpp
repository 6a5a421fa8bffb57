// Rapids, falls, beds, props, the sea and artists' surfaces.
#include "bake/baked.hpp"
#include "world/state.hpp"

#include <gmock/gmock.h>

namespace tarn::test {
namespace {

double white_water_at(const Baked& world, glm::dvec2 place) {
    return sample_field(world.snapshot().state(), place).texel.white_water / 255.0;
}

/// A river 10 m wide along z = 50, over ground with this profile.
Scene river_over(const std::function<double(double x)>& height) {
    Scene scene = scene_on({300, 100}, [&](double x, double) { return height(x); }, 1);
    scene.rivers = {{"river", {{5, 50}, {295, 50}}, {10}, {1}, 5}};
    return scene;
}

Scene gentle_river() {
    return river_over([](double x) { return 100 - 0.002 * x; });
}

TEST(Rapids, ASteepReachIsWhiteAndAGentleOneIsNot) {
    const Baked world(
        river_over([](double x) { return 100 - 0.002 * x - 0.1 * std::clamp(x - 100, 0.0, 60.0); }));
    EXPECT_EQ(white_water_at(world, {50, 50}), 0);
    EXPECT_GT(white_water_at(world, {130, 50}), 0.7);
    EXPECT_EQ(white_water_at(world, {260, 50}), 0);
    EXPECT_TRUE(world.info().falls.empty());
}

TEST(Falls, ADropMakesASheetAndAPlungePool) {
    const Scene scene =
        river_over([](double x) { return 100 - 0.002 * x - 4 * std::clamp(x - 150, 0.0, 3.0); });
    const Baked world(scene);
    ASSERT_EQ(world.info().falls.size(), 1U);
    const Fall& fall = world.info().falls[0];
    EXPECT_NEAR(fall.lip.x, 150, 3);
    EXPECT_NEAR(fall.drop_m, 12, 0.3);
    EXPECT_EQ(fall.heading.x, 1);
    EXPECT_EQ(fall.discharge_m3s, 5);
    EXPECT_NEAR(fall.speed_mps, std::cbrt(9.81 * 5 / 10), 0.05); // critical, as at any free overfall

    const SurfaceSample brink = world.at({fall.lip.x - 1.5, 50});
    const SurfaceSample pool = world.at({fall.lip.x + 7, 50});
    EXPECT_NEAR(brink.level_m, fall.lip.y, 0.02);
    EXPECT_NEAR(pool.level_m, fall.lip.y - fall.drop_m, 0.05);
    EXPECT_GT(pool.depth_m, 3);
    EXPECT_GT(pool.shore_m, 6);
    EXPECT_GT(white_water_at(world, {fall.lip.x + 4, 50}), 0.8);
    EXPECT_EQ(world.ground({fall.lip.x + 4, 50}).bed, BedMaterial::rock);
    EXPECT_NEAR(world.discharge({fall.lip.x + 9, 35}, {fall.lip.x + 9, 65}), 5, 0.3);
    const Profile found = world.profile(scene.rivers[0].points);
    EXPECT_EQ(found.dry_m, 0);
    EXPECT_LE(found.most_rise_m, 1e-3);
    for (double x = 130; x < 170; ++x) { // away from the water, no wall is steeper than the cliff was
        ASSERT_LE(world.ground({x, 65}).height_m - world.ground({x + 1, 65}).height_m, 4.01) << x;
    }
}

TEST(Falls, ARiverDropsOffACliffIntoALake) {
    Scene scene = river_over([](double x) { return 100 - 0.002 * x - 10 * std::clamp(x - 150, 0.0, 2.0); });
    scene.lakes = {lake_in("lake", {154, 10}, {280, 90}, 79.5)};
    scene.rivers[0].points.back().x = 170;
    const Baked world(scene);
    ASSERT_EQ(world.info().falls.size(), 1U);
    EXPECT_NEAR(world.info().falls[0].lip.y - world.info().falls[0].drop_m, 79.5, 0.3);
    EXPECT_GT(world.info().falls[0].drop_m, 15);
    EXPECT_EQ(world.profile(scene.rivers[0].points).dry_m, 0);
}

TEST(Bed, IsCoarserWhereTheWaterIsFaster) {
    // The middle of the section runs at 0.18 m/s for each m³/s. Hjulström's curve moves sand from about
    // 0.2 m/s, gravel from 0.6 and cobbles from 3.
    for (const auto& [discharge_m3s, material] : {std::pair{0.3, BedMaterial::silt},
                                                  {2.0, BedMaterial::sand},
                                                  {8.0, BedMaterial::gravel},
                                                  {25.0, BedMaterial::rock}}) {
        Scene scene = gentle_river();
        scene.rivers[0].points = {{5, 50}, {60, 50}};
        scene.rivers[0].discharge_m3s = discharge_m3s;
        const Baked world(scene);
        EXPECT_EQ(world.ground({30, 50}).bed, material) << discharge_m3s;
        EXPECT_EQ(world.ground({30, 70}).bed, BedMaterial::none);
    }
}

TEST(Props, ARockThatBreaksTheSurfaceIsAShoreAndPartsTheFlow) {
    for (const FlowModel model : {FlowModel::guided, FlowModel::hydraulic}) {
        Scene scene = gentle_river();
        scene.rivers[0].points = {{100, 50}, {200, 50}};
        scene.rivers[0].flow = model;
        scene.dressing.props = {{.place = {150, 50}, .size_m = 4}, {.place = {180, 50}, .size_m = 0.5}};
        const Baked world(scene);
        EXPECT_FALSE(world.at({150, 50}).wet());
        EXPECT_NEAR(world.at({146, 50}).shore_m, 4 - std::sqrt(3.0), 0.5); // a sphere, 1 m above its middle
        EXPECT_LT(world.at({148, 48}).flow_mps.z, -0.1);
        EXPECT_GT(world.at({148, 52}).flow_mps.z, 0.1);
        EXPECT_LT(world.at({147, 50}).flow_mps.x, 0.8 * world.at({120, 50}).flow_mps.x);
        // The solver's rock is three whole cells wide, so beside it the queries miss some of its water.
        const double x = model == FlowModel::guided ? 150 : 153;
        EXPECT_NEAR(world.discharge({x, 40}, {x, 60}), 5, 0.5);
        EXPECT_GT(world.at({180, 50}).shore_m, 4) << "a drowned stone is no shore";
        ASSERT_EQ(world.info().props.size(), 2U);
        EXPECT_NEAR(world.info().props[0].position.y, world.ground({150, 50}).height_m, 0.01);
    }
}

TEST(Props, ARuleScattersAtItsDensityWithinItsBandAndBySeed) {
    Scene scene = gentle_river();
    scene.rivers[0].points = {{-20, 50}, {320, 50}};
    scene.dressing.rules = {{PropKind::tree, 0, 1000, {4, 9}, {-15, -5}}};
    const Baked world(scene);
    // Two bands of 10 by 300 m; the count is a Poisson number at the worst.
    EXPECT_NEAR(static_cast<double>(world.info().props.size()), 600, 3 * std::sqrt(600));
    for (const Prop& tree : world.info().props) {
        ASSERT_NEAR(std::abs(tree.position.z - 50), 15, 5.01);
        ASSERT_NEAR(tree.size_m, 6.5, 2.5);
        ASSERT_NEAR(tree.position.y, world.ground({tree.position.x, tree.position.z}).height_m, 0.05);
    }
    scene.dressing.seed = 2;
    EXPECT_NE(Baked(scene).info().props[0].position.x, world.info().props[0].position.x);
}

TEST(Props, ARuleThatReachesPastTheTilesGetsAWarning) {
    Scene scene = gentle_river();
    scene.dressing.rules = {{PropKind::tree, 0, 10, {4, 9}, {-20, 500}}};
    const std::size_t usual = Baked(scene).notes().size();
    scene.dressing.rules[0].shore_m.low = -200;
    const Baked world(scene);
    ASSERT_EQ(world.notes().size(), usual + 1);
    EXPECT_THAT(world.report(), testing::HasSubstr("shore_m = [-200, 500]"));
}

TEST(Props, TheBuiltInRulesDressARiverWithoutDammingIt) {
    Scene scene = river_over([](double x) { return 100 - 0.02 * x; });
    scene.dressing.built_in_rules = true;
    const Baked world(scene);
    for (const PropKind kind : {PropKind::boulder, PropKind::log, PropKind::reeds, PropKind::tree}) {
        EXPECT_GT(std::ranges::count(world.info().props, kind, &Prop::kind), 0) << static_cast<int>(kind);
    }
    for (const Prop& prop : world.info().props) {
        ASSERT_FALSE(prop.kind == PropKind::tree && world.at({prop.position.x, prop.position.z}).wet());
    }
    double sum_m3s = 0;
    for (int x = 20; x < 280; ++x) {
        const double discharge_m3s = world.discharge({x, 40}, {x, 60});
        ASSERT_NEAR(discharge_m3s, 5, 1.5) << x; // the query's depth does not know of drowned stones
        sum_m3s += discharge_m3s;
    }
    EXPECT_NEAR(sum_m3s / 260, 5, 0.25);
}

TEST(Lake, AnIslandIsDryAndHasAShore) {
    Scene scene = scene_on({200, 200}, [](double, double) { return 100; });
    scene.lakes = {lake_in("lake", {20, 20}, {180, 180})};
    scene.lakes[0].islands = {rectangle({80, 80}, {120, 120})};
    const Baked world(scene);
    EXPECT_FALSE(world.at({100, 100}).wet());
    EXPECT_NEAR(world.at({75, 100}).shore_m, 5, 0.01);
    EXPECT_NEAR(world.info().bodies[0].area_m2, 160 * 160 - 40 * 40, 0.02 * 160 * 160);
}

/// Land in the south-east, and a hollow in it that lies below the sea.
Scene coast() {
    Scene scene = scene_on(
        {240, 240},
        [](double x, double z) {
            return glm::distance(glm::dvec2(x, z), {190, 190}) < 12 ? -3 : 0.08 * (x + z - 240);
        },
        4);
    scene.ocean = Ocean{};
    scene.bake_cell_m = 2;
    return scene;
}

TEST(Sea, ReachesTheHorizonAndNotAnInlandHollow) {
    const Baked world(coast());
    EXPECT_NEAR(world.at({60, 60}).depth_m, 9.6, 0.01);
    EXPECT_NEAR(world.at({110, 110}).shore_m, 10 * std::sqrt(2.0), 0.1);
    EXPECT_FALSE(world.at({190, 190}).wet());
    EXPECT_EQ(world.at({-50'000, 70'000}).depth_m, 40);
}

TEST(Sea, ItsBedHasNoStepWhereTheTerrainEnds) {
    const Scene scene = coast();
    const Baked world(scene);
    const auto drawn_m = [&](glm::dvec2 place) {
        const GroundSample ground = world.ground(place);
        return glm::mix(scene.terrain.height_at(to_api(place)), double{ground.height_m},
                        double{ground.weight});
    };
    for (const glm::dvec2 from : {glm::dvec2(20, 20), {200, 20}, {20, 200}}) {
        for (double angle = 0; angle < 2 * pi; angle += 0.2) {
            const glm::dvec2 step(std::cos(angle), std::sin(angle));
            for (glm::dvec2 place = from; glm::distance(place, from) < 1500 && world.at(place + step).wet();
                 place += step) {
                // Twice as steep as the terrain is at the most.
                ASSERT_LT(std::abs(world.at(place + step).depth_m - world.at(place).depth_m), 0.23)
                    << place.x << ", " << place.y;
                ASSERT_NEAR(drawn_m(place), -world.at(place).depth_m, 0.2) << place.x << ", " << place.y;
            }
        }
    }
}

Surface trough(Xz low, Xz high, double level_m) {
    Surface surface{.name = "trough"};
    for (const int corner : {0, 1, 2, 0, 2, 3}) {
        const Xz place = rectangle(low, high)[corner];
        surface.vertices.push_back({place.x, level_m, place.z});
    }
    return surface;
}

TEST(Surface, IsQueriedLikeOtherWaterAndCarvesNothing) {
    Scene scene = gentle_river();
    scene.surfaces = {trough({100, 75}, {110, 95}, 103)};
    const Baked world(scene);
    EXPECT_EQ(world.at({105, 85}).level_m, 103);
    EXPECT_EQ(world.at({105, 85}).depth_m, 0.5);
    EXPECT_EQ(world.info().bodies[world.at({105, 85}).body].name, "trough");
    EXPECT_FALSE(world.at({111, 85}).wet());
    EXPECT_EQ(world.ground({105, 85}).weight, 0);
}

TEST(Surface, AnAqueductLeavesTheRiverUnderItAsItWas) {
    Scene scene = gentle_river();
    const Baked plain(scene);
    scene.surfaces = {trough({148, 10}, {152, 90}, 110)};
    const Baked world(scene);
    EXPECT_EQ(world.at({150, 50}).level_m, 110);
    EXPECT_EQ(world.info().bodies[world.at({150, 50}).body].name, "trough");
    EXPECT_NEAR(world.info().bodies[1].area_m2, 4 * 80, 1e-6);
    for (double x = 140; x < 160; x += 0.5) {
        EXPECT_EQ(world.at({x, 50}, 100).level_m, plain.at({x, 50}).level_m) << x;
        EXPECT_EQ(world.at({x, 50}, 100).flow_mps.x, plain.at({x, 50}).flow_mps.x) << x;
    }
}

} // namespace
} // namespace tarn::test
