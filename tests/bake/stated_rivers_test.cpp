// What a scene states of a river is what the queries find.
#include "bake/baked.hpp"

#include <gmock/gmock.h>

#include <random>

namespace tarn::test {
namespace {

using testing::HasSubstr;

constexpr double unstated = std::numeric_limits<double>::quiet_NaN();

Scene plain(double height_m = 50) {
    return scene_on({320, 240}, [=](double, double) { return height_m; });
}

River canal(std::string name, std::vector<Xz> points, std::vector<double> level_m) {
    return {.name = std::move(name),
            .points = std::move(points),
            .width_m = {8},
            .depth_m = {2},
            .level_m = std::move(level_m),
            .section = ChannelSection::box,
            .smooth = false};
}

TEST(StatedLevels, HoldToACentimetreOnAnyGround) {
    std::mt19937 random(3);
    const auto between = [&](double low, double high) {
        return std::uniform_real_distribution(low, high)(random);
    };
    for (int trial = 0; trial < 24; ++trial) {
        const double relief_m = between(0, 12);
        Scene scene = scene_on({320, 240}, [&](double x, double z) {
            return 60 - 0.03 * x + relief_m * std::sin(x / 37 + trial) * std::cos(z / 51);
        });
        scene.bake_cell_m = trial % 4 == 3 ? 2 : 1;
        River& river = scene.rivers.emplace_back(River{.name = "r",
                                                       .width_m = {between(6, 14)},
                                                       .section = static_cast<ChannelSection>(trial % 3),
                                                       .smooth = trial % 2 == 0});
        double level_m = between(52, 66);
        for (int point = 0; point < 6; ++point) {
            river.points.push_back({20 + 55 * point + between(-8, 8), between(95, 145)});
            level_m -= between(0, 1) < 0.3 ? 0 : between(0, 5);
            river.level_m.push_back(between(0, 1) < 0.3 ? unstated : level_m);
        }
        const Baked world(scene);
        for (std::size_t point = 0; point < river.points.size(); ++point) {
            const SurfaceSample water = world.at(to_glm(river.points[point]));
            ASSERT_TRUE(water.wet()) << trial << ", point " << point;
            EXPECT_TRUE(std::isnan(river.level_m[point]) ||
                        std::abs(water.level_m - river.level_m[point]) < 0.01)
                << trial << ", point " << point << ": " << water.level_m << " for " << river.level_m[point];
        }
    }
}

TEST(StatedLevels, RunEvenlyBetweenTheirPoints) {
    Scene scene = plain();
    scene.rivers = {canal("ditch", {{20, 120}, {300, 120}}, {49.5, 48.1})};
    const Baked world(scene);
    for (int x = 20; x <= 300; x += 7) {
        EXPECT_NEAR(world.at({x, 121}).level_m, 49.5 - 1.4 * (x - 20) / 280, 0.01) << x;
    }
}

TEST(StatedLevels, KeepADitchAlongAHillsideAtItsHeight) {
    // Left to the bake, it would sink to the gully's floor and stay there.
    Scene scene = scene_on(
        {320, 240}, [](double x, double) { return 100 - 30 * std::exp(-std::pow((x - 100) / 15, 2)); });
    scene.rivers = {{.name = "ditch", .points = {{20, 120}, {300, 120}}, .width_m = {6}, .level_m = {99.5}}};
    const Baked world(scene);
    for (int x = 20; x <= 300; x += 10) {
        EXPECT_NEAR(world.at({x, 120}).level_m, 99.5, 0.01) << x;
    }
    EXPECT_THAT(world.report(), HasSubstr("above the ground"));
}

TEST(StatedLevels, ThatClimbAreRefusedWithTheirPlace) {
    Scene scene = plain();
    scene.rivers = {canal("r", {{20, 120}, {100, 120}, {180, 130}, {300, 120}}, {49, unstated, 49.5, 48})};
    const std::string refusal = error_text(bake(scene));
    EXPECT_THAT(refusal, HasSubstr("river[0].level_m[2]"));
    EXPECT_THAT(refusal, HasSubstr("(180, 130)"));
}

TEST(StatedLevels, BelowTheLakeThatTheyEndInAreRefused) {
    Scene scene = plain();
    scene.lakes = {lake_in("pond", {200, 60}, {300, 180}, 49.5)};
    scene.rivers = {canal("r", {{20, 120}, {220, 120}}, {48})};
    EXPECT_THAT(error_text(bake(scene)), HasSubstr("meets \"pond\" at 49.50 m"));
    scene.lakes[0].level_m.reset();
    EXPECT_NEAR(Baked(scene).at({280, 100}).level_m, 48, 0.01) << "a lake that states none takes the river's";
}

TEST(StatedLevels, ThatAnotherRiversMouthCoversAreRefused) {
    Scene scene = plain();
    scene.rivers = {canal("a", {{9, 111}, {46, 135}, {89, 135}}, {unstated, 48.25, 42.84}),
                    canal("b", {{41, 116}, {76, 135}, {111, 135}}, {49.41, 46.79, unstated})};
    scene.rivers[0].width_m = {10};
    scene.rivers[1].width_m = {3.6};
    scene.rivers[0].depth_m = scene.rivers[1].depth_m = {};
    EXPECT_THAT(error_text(bake(scene)), HasSubstr("near (76, 135), where \"b\" meets \"a\""));
}

TEST(Sections, HaveTheirShapes) {
    Scene scene = plain();
    scene.rivers = {canal("r", {{20, 120}, {300, 120}}, {49.5})};
    scene.rivers[0].width_m = {16};
    const auto depth_m = [&](ChannelSection section, double aside_m) {
        scene.rivers[0].section = section;
        return Baked(scene).at({150, 120 + aside_m}).depth_m;
    };
    for (const double aside_m : {0, 2, -4, 6}) {
        const double side = std::abs(aside_m) / 8;
        EXPECT_NEAR(depth_m(ChannelSection::box, aside_m), 2, 0.01);
        EXPECT_NEAR(depth_m(ChannelSection::vee, aside_m), 2 * (1 - side), 0.01);
        EXPECT_NEAR(depth_m(ChannelSection::natural, aside_m), 2 * (1 - side * side), 0.01);
    }
}

TEST(Sections, ABoxCanalsCornerIsSquareToACell) {
    for (const double turn_rad : {0.0, 0.5}) {
        const glm::dvec2 east(std::cos(turn_rad), std::sin(turn_rad));
        const auto place = [&](double x, double z) {
            return glm::dvec2(180.3, 100.6) + east * x + glm::dvec2(-east.y, east.x) * z;
        };
        Scene scene = plain();
        scene.rivers = {
            canal("r", {to_api(place(-100, 0)), to_api(place(0, 0)), to_api(place(0, 100))}, {49.5})};
        const Baked world(scene);
        for (int index = 0; index < 160 * 160; ++index) {
            const glm::dvec2 at = glm::dvec2(index % 160 - 120, index / 160 - 40) / 4.0;
            const double outside_m =
                std::min(std::max(at.x - 4, std::abs(at.y) - 4), std::max(std::abs(at.x) - 4, -at.y - 4));
            if (std::abs(outside_m) > 0.6) {
                ASSERT_EQ(world.at(place(at.x, at.y)).wet(), outside_m < 0) << at.x << ", " << at.y;
            }
        }
    }
}

TEST(StatedSpeed, IsTheMeanOfEverySection) {
    for (const auto section : {ChannelSection::natural, ChannelSection::box, ChannelSection::vee}) {
        for (const double speed_mps : {0.3, 2.5}) {
            Scene scene = scene_on({320, 240}, [](double x, double) { return 50 - 0.002 * x; });
            scene.rivers = {{.points = {{20, 120.3}, {300, 120.3}},
                             .width_m = {6, 18},
                             .depth_m = {1.5},
                             .section = section,
                             .speed_mps = speed_mps}};
            const Baked world(scene);
            for (int x = 40; x < 290; x += 35) {
                double area_m2 = 0;
                for (int step = 0; step < 400; ++step) {
                    area_m2 += 0.1 * world.at({x, 100.05 + 0.1 * step}).depth_m;
                }
                EXPECT_NEAR(world.discharge({x, 100}, {x, 140}) / area_m2 / speed_mps, 1, 0.05)
                    << x << ", " << int(section);
            }
        }
    }
}

TEST(Falls, StandWhereTheyArePlacedAndNowhereIfForbidden) {
    Scene scene = scene_on({320, 240}, [](double x, double) { return x < 100 ? 60 : 50; });
    scene.rivers = {{.name = "r", .points = {{20, 120}, {300, 120}}}};
    EXPECT_EQ(Baked(scene).info().falls.size(), 1U);
    scene.rivers[0].falls = false;
    EXPECT_TRUE(Baked(scene).info().falls.empty());

    scene.falls = {{.at = {220, 122}, .drop_m = 2.5}};
    const Baked world(scene);
    ASSERT_EQ(world.info().falls.size(), 1U);
    EXPECT_NEAR(world.info().falls[0].lip.x, 220, 2);
    EXPECT_NEAR(world.info().falls[0].drop_m, 2.5, 0.01);
    EXPECT_EQ(world.info().falls[0].discharge_m3s, River::usual_discharge_m3s);
    EXPECT_NEAR(world.at({215, 120}).level_m - world.at({226, 120}).level_m, 2.5, 0.01);

    scene.falls[0].at.z = 200;
    EXPECT_THAT(error_text(bake(scene)), HasSubstr("at: is (220, 200), and no river passes there"));
}

TEST(Falls, BetweenTwoStatedLevelsMakeALock) {
    Scene scene = plain();
    scene.rivers = {canal("r", {{20, 120}, {300, 120}}, {49.5, 46.5})};
    scene.falls = {{.at = {150, 120}, .drop_m = 3}};
    const Baked world(scene);
    EXPECT_NEAR(world.at({145, 120}).level_m, 49.5, 0.01);
    EXPECT_NEAR(world.at({155, 120}).level_m, 46.5, 0.01);
    scene.falls[0].drop_m = 4;
    EXPECT_THAT(error_text(bake(scene)), HasSubstr("leave 3.00 m"));
}

TEST(Crossings, AtTwoHeightsKeepBothWaters) {
    Scene scene = scene_on({320, 240}, [](double x, double z) {
        return 50 - 0.002 * z - 8 * std::exp(-std::pow((x - 160) / 30, 2));
    });
    scene.rivers = {canal("canal", {{20, 120}, {300, 120}}, {49.2}),
                    {.name = "brook", .points = {{160, 10}, {160, 230}}, .discharge_m3s = 3}};
    scene.rivers[0].speed_mps = 0.5;
    const Baked world(scene);
    const SurfaceSample above = world.at({160, 120});
    const SurfaceSample below = world.at({160, 120}, 43);
    EXPECT_EQ(std::pair(world.info().bodies.at(above.body).name, world.info().bodies.at(below.body).name),
              std::pair(std::string("canal"), std::string("brook")));
    EXPECT_NEAR(above.level_m, 49.2, 0.01);
    EXPECT_NEAR(above.flow_mps.x, 0.5, 0.025);
    EXPECT_NEAR(below.level_m, 41.5, 0.3);
    EXPECT_NEAR(world.discharge({145, 200}, {175, 200}), 3, 0.15) << "the canal adds nothing to it";
    for (int step = 0; step < 600; ++step) {
        ASSERT_NEAR(world.at({130 + 0.1 * step, 120}).level_m, 49.2, 0.01) << step;
    }
}

TEST(Branches, ThatStateNoDischargeShareItByTheirSize) {
    const auto taken_m3s = [](double width_m) {
        Scene scene = scene_on({320, 240}, [](double x, double) { return 50 - 0.004 * x; });
        scene.rivers = {
            {.points = {{10, 80}, {310, 80}}, .width_m = {16}, .depth_m = {1.5}, .discharge_m3s = 20},
            {.points = {{100, 80}, {160, 140}, {310, 170}}, .width_m = {width_m}, .depth_m = {1.5}}};
        const Baked world(scene);
        const double branch_m3s = world.discharge({260, 130}, {260, 200});
        EXPECT_NEAR(branch_m3s + world.discharge({260, 60}, {260, 100}), 20, 1);
        return branch_m3s;
    };
    // At one depth and slope, Manning's discharge goes as the width.
    EXPECT_NEAR(taken_m3s(16), 10, 0.5);
    EXPECT_NEAR(taken_m3s(4), 4, 0.4);
}

} // namespace
} // namespace tarn::test
