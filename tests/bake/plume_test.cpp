// A river's water in the lake or the sea that receives it.
#include "bake/baked.hpp"
#include "world/state.hpp"

#include <fmt/core.h>

namespace tarn::test {
namespace {

double mud_at(const Baked& world, double x, double z) {
    const FieldSample field = sample_field(world.snapshot().state(), {x, z});
    const auto is_mud = [&](std::uint16_t water) {
        return world.info().waters[water].name == "muddy" ? 1.0 : 0.0;
    };
    return std::lerp(is_mud(field.texel.water), is_mud(field.texel.river_water), field.river_share);
}

/// The shore runs along x = 100, and the river meets it at z = 300.
Scene mouth_scene(double discharge_m3s, bool at_sea) {
    Scene scene =
        scene_on({600, 600}, [=](double x, double) { return std::max(1 - 0.01 * x, at_sea ? -3 : 0.3); }, 4);
    scene.bake_cell_m = 2;
    if (at_sea) {
        scene.ocean = Ocean{};
    } else {
        scene.lakes = {lake_in("lake", {100, 20}, {580, 580}, 0)};
    }
    scene.rivers = {{.points = {{10, 300}, {110, 300}},
                     .width_m = {10},
                     .discharge_m3s = discharge_m3s,
                     .water = "muddy"}};
    return scene;
}

/// From the mouth to the last place in this direction that is a tenth mud.
double reach_m(const Baked& world, double angle_deg) {
    const glm::dvec2 way(std::cos(glm::radians(angle_deg)), std::sin(glm::radians(angle_deg)));
    int reach = 280;
    while (reach > 0 && mud_at(world, 100 + reach * way.x, 300 + reach * way.y) < 0.1) {
        --reach;
    }
    return reach;
}

TEST(Plume, ReachesFarFurtherForMoreWaterAndFurthestWithTheCurrent) {
    for (const bool at_sea : {false, true}) {
        double before_m = 0;
        for (const double discharge_m3s : {1, 4, 12}) {
            const Baked world(mouth_scene(discharge_m3s, at_sea));
            const double ahead_m = reach_m(world, 0);
            fmt::print("{} m³/s: {} m ahead, {} m aside\n", discharge_m3s, ahead_m, reach_m(world, 80));
            EXPECT_GT(ahead_m, std::max(35.0, 1.4 * before_m)) << discharge_m3s;
            EXPECT_GT(ahead_m, 1.3 * reach_m(world, 80)) << discharge_m3s;
            EXPECT_GT(mud_at(world, 105, 300), 0.95);
            EXPECT_EQ(mud_at(world, 500, 300), 0);
            before_m = ahead_m;
        }
    }
}

TEST(Plume, HasABillowingEdge) {
    const Baked world(mouth_scene(12, true));
    int lobes = 0;
    double last_peak_m = 0, last_trough_m = HUGE_VAL;
    for (int angle_deg = -80; angle_deg <= 80; ++angle_deg) { // a smooth edge would rise once, and fall once
        const double here_m = reach_m(world, angle_deg);
        last_trough_m = std::min(last_trough_m, here_m);
        last_peak_m = here_m > last_trough_m + 5 ? std::max(last_peak_m, here_m) : last_peak_m;
        if (here_m < last_peak_m - 5) {
            ++lobes;
            last_peak_m = 0;
            last_trough_m = here_m;
        }
    }
    EXPECT_GE(lobes, 4);
}

TEST(Plume, DoesNotCrossASpit) {
    Scene scene = mouth_scene(12, false);
    const double open = mud_at(Baked(scene), 150, 345);
    scene.lakes[0].shore = {{100, 20},  {580, 20},  {580, 580}, {100, 580},
                            {100, 335}, {400, 335}, {400, 320}, {100, 320}};
    const Baked world(scene);
    EXPECT_GT(open, 0.4);
    EXPECT_GT(mud_at(world, 150, 315), 0.4);
    EXPECT_LT(mud_at(world, 150, 345), 0.02);
}

} // namespace
} // namespace tarn::test
