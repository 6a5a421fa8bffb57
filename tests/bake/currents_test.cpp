// Currents outside a plain channel: through lakes, out to sea, and in eddies.
#include "bake/baked.hpp"

namespace tarn::test {
namespace {

Scene gentle_slope() {
    return scene_on({400, 240}, [](double x, double) { return 51 - 0.004 * x; });
}

TEST(Currents, ALakeCarriesItsRiversDischargeThroughEverySection) {
    const River inflow{
        .points = {{10, 120}, {110, 120}}, .width_m = {12}, .depth_m = {1.5}, .discharge_m3s = 15};
    const River outflow{.points = {{290, 120}, {390, 120}}, .width_m = {12}, .depth_m = {1.5}};
    River through = inflow;
    through.points.back() = outflow.points.back();
    for (const double width_m : {28, 150}) {
        for (const std::vector<River>& rivers : {std::vector{inflow, outflow}, std::vector{through}}) {
            Scene scene = gentle_slope();
            scene.lakes = {lake_in("lake", {100, 120 - width_m / 2}, {300, 120 + width_m / 2})};
            scene.lakes[0].depth_m = 3;
            scene.rivers = rivers;
            const Baked world(scene);
            for (int x = 81; x < 320; x += 4) {
                EXPECT_NEAR(world.discharge({x, 30}, {x, 210}), 15, 1.5)
                    << width_m << " m, " << rivers.size() << " rivers, at " << x;
            }
        }
    }
}

TEST(Currents, FindTheirWayRoundABentLakeAndLeaveItsDeadArmStill) {
    Scene scene = gentle_slope();
    scene.lakes = {
        {.shore = {{100, 40}, {380, 40}, {380, 70}, {230, 70}, {230, 200}, {200, 200}, {200, 70}, {100, 70}},
         .smooth = false,
         .level_m = 49.8}};
    scene.rivers = {{.points = {{10, 55}, {105, 55}}, .discharge_m3s = 6},
                    {.points = {{215, 195}, {215, 220}, {390, 225}}}};
    const Baked world(scene);
    EXPECT_NEAR(world.discharge({190, 130}, {240, 130}), 6, 0.6);
    EXPECT_GT(world.at({215, 130}).flow_mps.z, 0);
    EXPECT_LT(glm::length(flow_of(world.at({330, 55}))), 0.002);
}

TEST(Currents, ARiverRunsOutToSeaAsAJetThatSpreadsAndSlows) {
    Scene scene = scene_on({400, 240}, [](double x, double) { return std::max(2 - 0.02 * x, -2.0); });
    scene.ocean = Ocean{};
    scene.rivers = {
        {.points = {{10, 120}, {130, 120}}, .width_m = {12}, .depth_m = {1.5}, .discharge_m3s = 15}};
    const Baked world(scene);
    double last_mps = HUGE_VAL;
    double last_width_m = 0;
    for (const double x : {160, 200, 240, 280}) {
        const double axis_mps = world.at({x, 120}).flow_mps.x;
        double width_m = 0;
        for (int z = 0; z < 240; ++z) {
            width_m += world.at({x, z}).flow_mps.x > axis_mps / 2 ? 1 : 0;
        }
        EXPECT_GT(axis_mps, 0.1) << x;
        EXPECT_LT(axis_mps, std::exchange(last_mps, axis_mps)) << x;
        EXPECT_GT(width_m, std::exchange(last_width_m, width_m)) << x;
    }
}

/// The fastest flow to the west in a rectangle, as a share of a speed.
double backflow(const Baked& world, glm::dvec2 low, glm::dvec2 high, double speed_mps) {
    double most_mps = 0;
    for (int index = 0; index < 400; ++index) {
        most_mps = std::max<double>(
            most_mps, -world.at(glm::mix(low, high, glm::dvec2(index % 20, index / 20) / 19.0)).flow_mps.x);
    }
    return most_mps / speed_mps;
}

TEST(Eddies, TurnBehindARockAndNotBeforeIt) {
    Scene scene = gentle_slope();
    scene.rivers = {
        {.points = {{10, 120}, {390, 120}}, .width_m = {24}, .depth_m = {1.2}, .discharge_m3s = 20}};
    scene.dressing.props = {{.place = {200, 120}, .size_m = 6}};
    const Baked world(scene);
    const double speed_mps = world.at({100, 120}).flow_mps.x;
    EXPECT_GT(backflow(world, {203, 117}, {212, 123}, speed_mps), 0.08);
    EXPECT_LT(backflow(world, {203, 117}, {212, 123}, speed_mps), 0.8);
    EXPECT_LT(backflow(world, {185, 110}, {196, 130}, speed_mps), 0.01);
    EXPECT_LT(backflow(world, {250, 110}, {300, 130}, speed_mps), 0.01);
    EXPECT_NEAR(world.discharge({207, 100}, {207, 140}), 20, 2);
}

TEST(Eddies, TurnInABay) {
    Scene scene = gentle_slope();
    scene.rivers = {{.points = {{10, 120}, {180, 120}, {186, 120}, {214, 120}, {220, 120}, {390, 120}},
                     .width_m = {12, 12, 36, 36, 12, 12},
                     .depth_m = {1.2},
                     .discharge_m3s = 10}};
    const Baked world(scene);
    const double speed_mps = world.at({100, 120}).flow_mps.x;
    EXPECT_GT(backflow(world, {188, 128}, {212, 137}, speed_mps), 0.05);
    EXPECT_NEAR(world.discharge({200, 95}, {200, 145}), 10, 1);
}

} // namespace
} // namespace tarn::test
