// Lakes that leave the ground as it is.
#include "bake/baked.hpp"

#include "core/noise.hpp"

namespace tarn::test {
namespace {

TEST(UncarvedLake, IsWetExactlyWhereTheGroundIsBelowItsLevel) {
    for (const double hummock_m : {25, 9}) {
        Scene scene = scene_on({300, 300}, [&](double x, double z) {
            return 10 + 0.8 * value_noise(4, glm::dvec2(x, z) / hummock_m);
        });
        scene.lakes = {lake_in("swamp", {30, 30}, {270, 270}, 10)};
        scene.lakes[0].carve = false;
        const Baked world(scene);
        double below_m2 = 0;
        double wet_m2 = 0;
        double wrong_m2 = 0;
        for (int index = 0; index < 400 * 400; ++index) {
            const glm::dvec2 place = 0.75 * glm::dvec2(index % 400, index / 400) + 0.31;
            const bool is_below =
                glm::clamp(place, 30.0, 270.0) == place && scene.terrain.height_at(to_api(place)) < 10;
            const bool is_wet = world.at(place).wet();
            below_m2 += is_below ? 0.5625 : 0;
            wet_m2 += is_wet ? 0.5625 : 0;
            wrong_m2 += is_wet != is_below ? 0.5625 : 0;
            ASSERT_EQ(world.ground(place).weight, 0);
        }
        EXPECT_NEAR(wet_m2 / below_m2, 1, 0.02);
        EXPECT_LT(wrong_m2 / below_m2, 0.02);
        EXPECT_NEAR(world.info().bodies[0].area_m2 / below_m2, 1, 0.02);
        EXPECT_TRUE(std::ranges::all_of(world.notes(), [](const BakeNote& note) {
            return note.cut.volume_m3 + note.fill.volume_m3 == 0;
        }));
    }
}

TEST(UncarvedLake, StandsAgainstItsDam) {
    Scene scene =
        scene_on({300, 200}, [](double x, double z) { return 20 - 0.05 * x + 0.3 * std::abs(z - 100); });
    scene.lakes = {lake_in("reservoir", {5, 5}, {200, 195}, 19)};
    scene.lakes[0].carve = false;
    const Baked world(scene);
    EXPECT_NEAR(world.at({199, 100.5}).depth_m, 19 - scene.terrain.height_at({199, 100.5}), 0.01);
    EXPECT_FALSE(world.at({201, 100}).wet());
    EXPECT_EQ(world.ground({202, 100}).weight, 0);
}

TEST(Quay, KeepsTheGroundUpToTheShore) {
    Scene scene = scene_on({200, 200}, [](double, double) { return 12; });
    scene.lakes = {lake_in("dock", {50, 50}, {150, 150}, 10)};
    scene.lakes[0].depth_m = 4;
    const auto ground_m = [&](const Baked& world, double x) {
        const GroundSample ground = world.ground({x, 100});
        return std::lerp(12.0, ground.height_m, ground.weight);
    };
    EXPECT_LT(ground_m(Baked(scene), 151), 11) << "a bank, by default";
    scene.lakes[0].bank_m = 0;
    const Baked world(scene);
    for (const double x : {151.0, 153.0, 170.0}) {
        EXPECT_NEAR(ground_m(world, x), 12, 0.01) << x;
    }
    EXPECT_NEAR(world.at({148, 100}).depth_m, 4, 0.01);
}

} // namespace
} // namespace tarn::test
