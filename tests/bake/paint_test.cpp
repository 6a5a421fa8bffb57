// Paint, and waters that blend where they meet.
#include "bake/baked.hpp"

#include "world/state.hpp"

#include <gmock/gmock.h>

namespace tarn::test {
namespace {

Scene lake_and_river() {
    Scene scene = scene_on({600, 400}, [](double x, double) { return 51 - 0.002 * x; });
    scene.wind = {9, 270};
    scene.lakes = {lake_in("lake", {150, 20}, {580, 380}, 50)};
    scene.rivers = {{.points = {{10, 60}, {160, 60}}}};
    return scene;
}

/// Of a water at a place, as the renderer mixes it.
double share_of(const Baked& world, glm::dvec2 place, std::string_view water) {
    const FieldSample field = sample_field(world.snapshot().state(), place);
    const auto is_it = [&](std::uint16_t index) {
        return world.info().waters.at(index).name == water ? 1.0 : 0.0;
    };
    return std::lerp(is_it(field.texel.water), is_it(field.texel.river_water), field.river_share);
}

TEST(Paint, AFlowIsWhatQueriesAnswerAndFadesOutside) {
    Scene scene = lake_and_river();
    scene.paints = {{.outline = rectangle({220, 120}, {520, 340}), .fade_m = 10, .flow_mps = Xz{0.5, -0.25}},
                    {.outline = rectangle({60, 40}, {100, 80}), .flow_mps = Xz{-1, 0}},
                    {.outline = rectangle({480, 300}, {500, 320}), .flow_mps = Xz{0, 2}}};
    const Baked world(scene);
    for (const glm::dvec2 place : {glm::dvec2(220.5, 121), {370, 230}, {519, 200}}) {
        EXPECT_LT(glm::distance(flow_of(world.at(place)), {0.5, -0.25}), 0.003) << place.x;
    }
    EXPECT_NEAR(world.at({525, 200}).flow_mps.x, 0.25, 0.02);
    EXPECT_NEAR(world.at({531, 200}).flow_mps.x, 0, 0.01);
    EXPECT_NEAR(world.at({80, 60}).flow_mps.x, -1, 0.003) << "on a river too";
    EXPECT_NEAR(world.at({490, 310}).flow_mps.z, 2, 0.003) << "the later one wins";
    EXPECT_FALSE(world.at({80, 75}).wet()) << "it makes no water";
}

TEST(Paint, AStrokesSpeedFollowsIt) {
    Scene scene = lake_and_river();
    scene.paints = {{.points = {{250, 150}, {400, 150}, {400, 300}}, .width_m = 12, .speed_mps = 1.5}};
    const Baked world(scene);
    EXPECT_LT(glm::distance(flow_of(world.at({320, 155})), {1.5, 0}), 0.003);
    EXPECT_LT(glm::distance(flow_of(world.at({396, 250})), {0, 1.5}), 0.003);
    EXPECT_LT(glm::length(flow_of(world.at({320, 160}))), 0.02);
}

TEST(Paint, DrynessHasASharpEdgeAndLeavesTheGround) {
    Scene scene = lake_and_river();
    const Baked before(scene);
    scene.paints = {{.outline = rectangle({250.3, 120.3}, {500.3, 340.3}), .dry = true}};
    const Baked world(scene);
    for (const auto& [x, wet] :
         {std::pair{250.1, true}, {250.5, false}, {380.0, false}, {500.1, false}, {500.5, true}}) {
        EXPECT_EQ(world.at({x, 230}).wet(), wet) << x;
        EXPECT_NEAR(world.ground({x, 230}).height_m, before.ground({x, 230}).height_m, 0.05) << x;
    }
    EXPECT_NEAR(before.info().bodies[0].area_m2 - world.info().bodies[0].area_m2, 250 * 220, 600);
}

TEST(Paint, WavesAreMultiplied) {
    const auto rms_m = [](std::optional<double> waves) {
        Scene scene = lake_and_river();
        if (waves) {
            scene.paints = {{.outline = rectangle({400, 100}, {560, 300}), .waves = waves}};
        }
        const Baked world(scene);
        double squares = 0;
        for (int index = 0; index < 2000; ++index) {
            const DVec3 point{460 + 0.013 * index, topmost, 150 + 0.047 * index};
            SurfaceSample water;
            must(sample_surface(world.snapshot(), 0.37 * index, {&point, 1}, {&water, 1}));
            squares += std::pow(water.surface_m - water.level_m, 2);
        }
        return std::sqrt(squares / 2000);
    };
    const double own_m = rms_m({});
    EXPECT_GT(own_m, 0.01);
    EXPECT_NEAR(rms_m(0.5) / own_m, 0.5, 0.02);
    EXPECT_NEAR(rms_m(2) / own_m, 2, 0.1);
    EXPECT_LT(rms_m(0) / own_m, 0.002);
}

TEST(Paint, AWaterTypeIsAnsweredAndBlends) {
    Scene scene = lake_and_river();
    scene.paints = {{.outline = rectangle({300, 150}, {400, 250}), .fade_m = 20, .water = "peat"}};
    const Baked world(scene);
    EXPECT_EQ(world.info().waters.at(world.at({350, 200}).water).name, "peat");
    EXPECT_EQ(world.info().waters.at(world.at({430, 200}).water).name, "alpine");
    EXPECT_NEAR(share_of(world, {410, 200}, "peat"), 0.5, 0.02);
    scene.paints[0].water = "paet";
    EXPECT_THAT(error_text(bake(scene)), testing::HasSubstr("paint[0].water"));
}

TEST(Paint, ShowsNoThirdWaterAtItsEdge) {
    for (const double fade_m : {0, 2}) {
        Scene scene = lake_and_river();
        scene.rivers[0].water = "muddy";
        scene.rivers[0].blend_m = 0;
        scene.paints = {{.outline = rectangle({165, 72}, {175, 80}), .fade_m = fade_m, .water = "glacial"}};
        const Baked world(scene);
        for (int index = 0; index < 200 * 160; ++index) {
            const glm::dvec2 place = glm::dvec2(160, 68) + 0.1 * glm::dvec2(index % 200, index / 200);
            ASSERT_EQ(share_of(world, place, "muddy"), 0) << place.x << ", " << place.y;
        }
    }
}

TEST(Paint, APlainCoastWithASlowRiverNeedsNoLayerForItOrForRapids) {
    Scene scene = scene_on({400, 400}, [](double x, double z) {
        return (x - 200) / 40 - (std::hypot(x - 300, z - 80) < 20 ? 5 : 0);
    });
    scene.ocean = Ocean{.at = {{10, 10}}};
    scene.rivers = {{.name = "river",
                     .points = {{390, 300}, {150, 300}},
                     .width_m = {12},
                     .discharge_m3s = 2,
                     .level_m = {0.3, 0}}};
    const Baked world(scene);
    const FileIndex& index = world.snapshot().state().resident->index;
    EXPECT_FALSE(index.highest_wave_gain);
    EXPECT_FALSE(index.highest_rapids_m);
}

TEST(Paint, ThatSaysNothingIsRefused) {
    Scene scene = lake_and_river();
    scene.paints = {{.outline = rectangle({300, 150}, {400, 250})}};
    EXPECT_THAT(error_text(bake(scene)), testing::StartsWith("paint[0]"));
}

TEST(Paint, ACachedBakeEqualsAFreshOneAfterEachChange) {
    const Scratch scratch;
    Scene scene = lake_and_river();
    scene.paints = {{.points = {{250, 150}, {300, 150}}, .foam = 0.5}};
    const std::function<void()> changes[] = {
        [] {},
        [&] { scene.paints[0].points.push_back({330, 210}); },
        [&] { scene.paints[0].speed_mps = 1; },
        [&] { scene.paints.push_back({.outline = rectangle({200, 100}, {500, 350}), .water = "muddy"}); },
        [&] { scene.paints[1].dry = true; },
        [&] { scene.rivers[0].discharge_m3s = 9; },
        [&] { scene.lakes[0].carve = false; },
        [&] { scene.paints.clear(); }};
    for (const auto& change : changes) {
        change();
        EXPECT_TRUE(must(bake(scene, {}, {scratch / "cache"})) == must(bake(scene))) << &change - changes;
    }
}

TEST(Blends, AnyTwoWatersThatMeetChangeGradually) {
    Scene lakes = scene_on({300, 200}, [](double x, double) { return x < 220 ? 1 : -4; });
    lakes.lakes = {lake_in("a", {20, 50}, {110, 150}, 0), lake_in("b", {100, 50}, {240, 150}, 0)};
    lakes.lakes[0].water = "peat";
    lakes.lakes[1].water = "glacial";
    lakes.ocean = Ocean{};
    const Baked world(lakes);
    EXPECT_EQ(share_of(world, {50, 100}, "peat"), 1);
    EXPECT_EQ(share_of(world, {160, 100}, "glacial"), 1);
    EXPECT_EQ(share_of(world, {290, 100}, "coastal"), 1);
    for (int step = 0; step < 1000; ++step) {
        const double x = 40 + 0.25 * step;
        ASSERT_NEAR(share_of(world, {x, 100}, "glacial"), share_of(world, {x + 0.25, 100}, "glacial"), 0.05)
            << x;
    }
}

} // namespace
} // namespace tarn::test
