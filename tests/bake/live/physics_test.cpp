// Live water against exact solutions and the laws of conservation.
#include "bake/live/flood.hpp"

#include <numbers>
#include <random>

namespace tarn::test {
namespace {

constexpr double g = gravity_mps2;
constexpr double dam_x = 200.5;
constexpr double high_m = 2;
constexpr double after_s = 20;

Scene flume() {
    Scene scene = basin({400, 8}, [](double, double) { return 0; }, 0);
    dam_up(scene, dam_x, high_m);
    return scene;
}

/// In the fan that runs into the reservoir, at this many m/s from the dam.
double fan_depth_m(double speed_mps) {
    const double wave_mps = std::sqrt(g * high_m);
    return std::pow(std::clamp((2 * wave_mps - speed_mps) / 3, 0.0, wave_mps), 2) / g;
}

/// The mean error over the mean depth, where the exact water has moved.
double depth_error(const Scene& scene, double front_mps, const std::function<double(double)>& exact_m) {
    Flood world(scene);
    world.run_to(after_s);
    double error = 0;
    double sum = 0;
    for (int x = static_cast<int>(dam_x - after_s * std::sqrt(g * high_m));
         x < dam_x + after_s * front_mps + 5; ++x) {
        error += std::abs(world.at(x, 4).depth_m - exact_m((x - dam_x) / after_s));
        sum += exact_m((x - dam_x) / after_s);
    }
    testing::Test::RecordProperty("error", std::to_string(error / sum));
    return error / sum;
}

TEST(LivePhysics, ADamBreaksOnADryBedAsRitterSays) {
    EXPECT_LT(depth_error(flume(), 2 * std::sqrt(g * high_m), fan_depth_m), 0.0215);
}

TEST(LivePhysics, ADamBreaksOnAWetBedAsStokerSays) {
    constexpr double low_m = 0.4;
    const auto fan_mps = [](double depth_m) { return 2 * (std::sqrt(g * high_m) - std::sqrt(g * depth_m)); };
    const auto bore_mps = [](double depth_m) {
        return (depth_m - low_m) * std::sqrt(g * (depth_m + low_m) / (2 * depth_m * low_m));
    };
    double middle_m = low_m;
    while (bore_mps(middle_m) < fan_mps(middle_m)) {
        middle_m += 1e-5;
    }
    const double front_mps = middle_m * fan_mps(middle_m) / (middle_m - low_m);
    Scene scene = flume();
    fill(scene, {dam_x, -5}, {405, 13}, low_m);
    const auto exact_m = [&](double speed_mps) {
        return speed_mps > front_mps ? low_m : std::max(fan_depth_m(speed_mps), middle_m);
    };
    EXPECT_LT(depth_error(scene, front_mps, exact_m), 0.0095);
}

TEST(LivePhysics, ThackersBowlKeepsItsPeriod) {
    constexpr double radius_m = 60;
    constexpr double deepest_m = 6;
    constexpr double middle = 80;
    constexpr double aside_m = 12;
    Scene scene = basin(
        {160, 160},
        [](double x, double z) {
            return deepest_m * (std::pow(x - middle, 2) + std::pow(z - middle, 2)) / (radius_m * radius_m);
        },
        0);
    const auto corner = [](double x, double z) {
        return DVec3{x, deepest_m * (1 + aside_m * (2 * (x - middle) - aside_m) / (radius_m * radius_m)), z};
    };
    scene.surfaces = {
        {"tilted",
         {corner(4, 4), corner(4, 156), corner(156, 156), corner(4, 4), corner(156, 156), corner(156, 4)},
         20}};
    Flood world(scene);
    const auto centre_m = [&] {
        glm::dvec2 sum{};
        world.for_each([&](int x, int, const SurfaceSample& water) {
            sum += glm::dvec2(x - middle, 1) * double{water.depth_m};
        });
        return sum.x / sum.y;
    };
    ASSERT_NEAR(centre_m(), aside_m, 0.1);
    const double period_s = 2 * std::numbers::pi * radius_m / std::sqrt(2 * g * deepest_m);
    std::vector<double> crossings_s;
    for (double time_s = 1, before_m = aside_m; time_s < 3 * period_s; ++time_s) {
        world.run_to(time_s);
        const double now_m = centre_m();
        if (now_m * before_m < 0) {
            crossings_s.push_back(time_s - now_m / (now_m - before_m));
        }
        before_m = now_m;
    }
    ASSERT_EQ(crossings_s.size(), 6);
    const double found_s = (crossings_s[4] + crossings_s[5] - crossings_s[0] - crossings_s[1]) / 4;
    RecordProperty("error", std::to_string(found_s / period_s - 1));
    EXPECT_NEAR(found_s, period_s, 0.0075 * period_s);
}

TEST(LivePhysics, AClosedBasinKeepsItsVolume) {
    Scene scene = basin({96, 48}, rough);
    dam_up(scene, 30.5, 3);
    Flood world(scene);
    const double volume_m3 = world.volume_m3();
    const ObstacleId boat = must(world.add_obstacle({rectangle({40, 10}, {46, 14}), 5}));
    for (int second = 1; second <= 40; ++second) {
        must(world.move_obstacle(boat, {1, 0, 0.5}));
        world.run_to(second);
    }
    must(world.change_ground({rectangle({10, 10}, {20, 30}), 3}));
    must(world.change_ground({rectangle({60, 10}, {70, 30}), -2, {}, 4}));
    world.run_to(900);
    RecordProperty("error", std::to_string(1e6 * (world.volume_m3() / volume_m3 - 1)) + " ppm");
    EXPECT_NEAR(world.volume_m3(), volume_m3, 1e-6 * volume_m3);
    double shown_m3 = 0;
    world.for_each([&](int x, int z, const SurfaceSample& water) {
        shown_m3 += x >= 80 && x <= 86 && z >= 30 && z <= 34 ? 0 : water.depth_m;
    });
    EXPECT_NEAR(shown_m3, volume_m3, 0.04 * volume_m3);
}

TEST(LivePhysics, ALakeAtRestStaysAtRestAndCostsNothing) {
    for (const double altitude_m : {0.0, 3812.0}) {
        Scene scene = basin({96, 64}, [&](double x, double z) { return altitude_m + 3 * rough(x, z); });
        fill(scene, {-5, -5}, {101, 69}, altitude_m + 0.5);
        Flood world(scene);
        world.run_to(600);
        EXPECT_EQ(world.live_report().stepped_cells, 0);
        int wet = 0;
        world.for_each([&](int, int, const SurfaceSample& water) {
            wet += water.wet() ? 1 : 0;
            EXPECT_TRUE(!water.wet() || water.level_m == altitude_m + 0.5) << water.level_m;
            EXPECT_EQ(glm::length(flow_of(water)), 0);
        });
        EXPECT_GT(wet, 2000);
        EXPECT_LT(wet, 5500) << "it has islands";
    }
}

TEST(LivePhysics, SpringsDrainsAndRainBringWhatTheyState) {
    Flood world(basin({48, 48}, rough));
    const SpringId spring = must(world.add_spring({{20, 20}, 30}));
    world.run_to(100);
    EXPECT_NEAR(world.volume_m3(), 3000, 0.3);
    must(world.change_spring(spring, -2));
    world.run_to(200);
    EXPECT_NEAR(world.volume_m3(), 2800, 0.3);
    must(world.remove_spring(spring));
    must(world.change_rain(LiveId{1}, 360));
    world.run_to(1200);
    EXPECT_NEAR(world.volume_m3(), 2800 + 0.1 * static_cast<double>(world.live_report().cells), 0.3);
}

TEST(LivePhysics, AnOvertoppedGateIsABroadCrestedWeir) {
    Scene scene = basin({64, 8}, [](double x, double) { return -0.05 * std::max(x - 30, 0.0); }, 0.01);
    scene.live_regions[0].edge = LiveEdge::downhill;
    dam_up(scene, 30.5, 2, std::nullopt);
    scene.springs = {{{4, 4}, 4}};
    Flood world(scene);
    world.run_to(600);
    const double width_m = std::round(static_cast<double>(world.live_report().cells) / 64.5);
    const double head_m = 1.5 * std::cbrt(std::pow(4 / width_m, 2) / g);
    EXPECT_NEAR(world.at(20, 4).level_m - 3, head_m, 0.05 * head_m);
}

TEST(LivePhysics, NothingMakesNonsense) {
    for (unsigned seed = 1; seed <= 6; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const auto within = [&](double low, double high) {
            return low + (high - low) * static_cast<double>(random()) / 0x1p32;
        };
        const auto somewhere = [&] {
            const Xz low{within(0, 40), within(0, 24)};
            return rectangle(low, {low.x + within(1.5, 8), low.z + within(1.5, 8)});
        };
        const double cliff_m = seed % 2 == 0 ? 100 : 3;
        const bool is_film = seed % 3 == 0;
        const double level_m = cliff_m + (is_film ? 0.004 : seed % 3 == 1 ? 100 : 2);
        Scene scene = basin(
            {48, 32}, [&](double x, double z) { return x < 24 ? cliff_m : 4 * rough(x, z); },
            seed < 4 ? 0 : 0.03);
        dam_up(scene, 16.5, level_m);
        Flood world(scene);
        const double volume_m3 = world.volume_m3();
        const ObstacleId block = must(world.add_obstacle({somewhere(), 1}));
        double highest_m = level_m;
        for (int round = 1; round <= 40; ++round) {
            if (const double choice = within(0, 3); choice < 1) {
                must(world.change_ground({somewhere(), within(-50, 50), {}, within(0, 3)}));
            } else if (choice < 2) {
                must(world.change_obstacle(block, {somewhere(), within(0, 120)}));
            } else {
                must(world.move_gate(GateId{1}, within(0, 1), within(0, 1)));
            }
            for (int step = 0; step <= 3; ++step) {
                world.run_to((round - 1 + step / 3.0) / 10);
                world.for_each([&](double x, double z, const SurfaceSample& water) {
                    const double unseen_m = is_film ? world.ground({x, z}).height_m + 0.005 : 0;
                    highest_m = std::max(highest_m, water.wet() ? water.level_m : unseen_m);
                });
            }
            int unsound = 0;
            world.for_each([&](int, int, const SurfaceSample& water) {
                const double fall_m = water.wet() ? highest_m - (water.level_m - water.depth_m) : 0;
                const bool is_sound = std::isfinite(water.level_m) && water.depth_m >= 0 &&
                                      glm::length(flow_of(water)) <= 1.01 * std::sqrt(2 * g * fall_m);
                unsound += is_sound ? 0 : 1;
            });
            ASSERT_EQ(unsound, 0) << "in round " << round;
        }
        EXPECT_NEAR(world.volume_m3(), volume_m3, 1e-4 * volume_m3);
        must(world.load_live(world.save_live())); // which refuses any NaN or negative depth in the cells
    }
}

} // namespace
} // namespace tarn::test
