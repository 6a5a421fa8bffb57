// A hydraulic river's flood ends where the ground ends it.
#include "bake/baked.hpp"

namespace tarn::test {
namespace {

constexpr double fall = 0.002;
constexpr double side_slope = 0.01;
constexpr double middle_z = 512;

/// The flood is several times as wide as the river's first corridor.
Scene wide_valley(bool carve, double discharge_m3s) {
    Scene scene = scene_on({400, 2 * middle_z}, [](double x, double z) {
        return 10 - fall * x + side_slope * std::abs(z - middle_z);
    });
    scene.bake_cell_m = 2;
    scene.rivers = {{"river", {{0, middle_z}, {400, middle_z}}, {12}, {1}, discharge_m3s, carve}};
    scene.rivers[0].flow = FlowModel::hydraulic;
    return scene;
}

/// Manning's law, summed over a vee.
double uniform_depth_m(double discharge_m3s) {
    return std::pow(discharge_m3s * River{}.manning_n * side_slope / (0.75 * std::sqrt(fall)), 3.0 / 8);
}

TEST(FloodPlain, AFloodSpreadsToWhereTheGroundMeetsIt) {
    constexpr double discharge_m3s = 1500;
    for (const bool carve : {false, true}) {
        SCOPED_TRACE(carve);
        const Scene scene = wide_valley(carve, discharge_m3s);
        const Baked world(scene);
        EXPECT_NEAR(world.at({200, middle_z}).level_m - (10 - fall * 200), uniform_depth_m(discharge_m3s),
                    0.15);
        EXPECT_LT(world.edge_gap_m({200, middle_z}, {0, 1}), 0.02);
        EXPECT_NEAR(world.discharge({200, 0}, {200, 2 * middle_z}), discharge_m3s, 0.02 * discharge_m3s);
        for (double z = 0; z < 2 * middle_z; z += 3) {
            const GroundSample ground = world.ground({200, z});
            EXPECT_LT(ground.weight * (ground.height_m - scene.terrain.height_at({200, z})), 0.5)
                << "a levee at " << z;
        }
        EXPECT_EQ(world.report().find("overflows its channel") != std::string::npos, carve) << world.report();
    }
}

TEST(FloodPlain, TheCacheSeesGroundThatOnlyTheWiderCorridorReads) {
    const Scratch scratch;
    Scene scene = wide_valley(false, 500);
    const BakeDesc cached{.cache_folder = scratch / "cache"};
    const std::vector<std::byte> first = must(bake(scene, {}, cached));
    EXPECT_EQ(must(bake(scene, {}, cached)), first);
    const auto row = static_cast<std::size_t>((middle_z + 170) / 2);
    std::fill_n(&scene.terrain.heights_m[row * scene.terrain.columns], 3 * scene.terrain.columns, 20.0F);
    EXPECT_EQ(must(bake(scene, {}, cached)), must(bake(scene)));
}

TEST(FloodPlain, ALakeAtTheMouthIsNoFlood) {
    Scene scene = wide_valley(false, 3);
    scene.lakes = {lake_in("lake", {300, 0}, {400, 2 * middle_z}, 12)};
    scene.lakes[0].carve = false;
    scene.rivers[0].points.back().x = 320;
    const Baked world(scene);
    EXPECT_EQ(world.report().find("cut off"), std::string::npos) << world.report();
}

} // namespace
} // namespace tarn::test
