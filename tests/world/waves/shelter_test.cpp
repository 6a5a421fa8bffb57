// Shelter against Sommerfeld's diffraction, and against bakes under another wind.
#include "world/waves/seas.hpp"

#include <fmt/core.h>

#include <complex>

namespace tarn::test {
namespace {

constexpr double depth_m = 20;
constexpr double wall_x = 200;

/// A wall 8 m thick runs along x = 200, where `stands` says so.
Scene walled(const std::function<bool(double z)>& stands) {
    Scene scene = sea_on({800, 1600}, 4, 1, [&](double x, double z) {
        return std::abs(x - wall_x) < 4 && stands(z) ? 10 : -depth_m;
    });
    scene.ocean->depth_m = depth_m;
    return scene;
}

/// The height behind a rigid half-infinite wall, as a share of the incident one (Sommerfeld 1896; Penney and
/// Price 1952). Angles are from the wall, to the place and to where the waves go.
double sommerfeld(double k, double radius_m, double angle, double heading) {
    const auto term = [&](double between) {
        constexpr int steps = 400;
        const double sigma = 2 * std::sqrt(k * radius_m / pi) * std::sin(between / 2);
        std::complex<double> integral(0.5, -0.5);
        for (int step = 0; step < steps; ++step) {
            integral +=
                std::polar(1.0, -pi / 2 * std::pow(sigma * (step + 0.5) / steps, 2)) * (sigma / steps);
        }
        return std::complex(0.5, 0.5) * integral * std::polar(1.0, -k * radius_m * std::cos(between));
    };
    return std::abs(term(angle - heading) + term(-angle - heading));
}

/// Over a spectrum whose headings and periods are normal about those of waves that meet the wall squarely.
double mean_sommerfeld(double period_s, double period_spread, double spread_deg, double radius_m,
                       double angle_deg) {
    glm::dvec2 sums{};
    for (int aside = -6; aside <= 6; ++aside) {
        for (int longer = -2; longer <= 2; ++longer) {
            const double share =
                sommerfeld(wavenumber(period_s * (1 + period_spread * longer), depth_m), radius_m,
                           glm::radians(angle_deg), glm::radians(90 + spread_deg * aside / 2.5));
            sums += std::exp(-0.5 * (aside * aside / 6.25 + longer * longer)) * glm::dvec2(share * share, 1);
        }
    }
    return std::sqrt(sums.x / sums.y);
}

TEST(Shelter, BehindAHalfInfiniteWallHeightsAreSommerfelds) {
    constexpr double tip_z = 1100;
    World world = world_of(walled([](double z) { return z < tip_z; }));
    const auto compare = [&](const char* name, double period_s, double period_spread, double spread_deg) {
        const double open_m = significant_height_m(world, {-2000, 800}, {500, 500});
        double worst = 0;
        for (const double radius_m : {100, 200, 400}) {
            for (const double angle_deg : {20, 45, 70, 90, 110, 135}) {
                const Xz place{wall_x + radius_m * std::sin(glm::radians(angle_deg)),
                               tip_z - radius_m * std::cos(glm::radians(angle_deg))};
                const double expected =
                    mean_sommerfeld(period_s, period_spread, spread_deg, radius_m, angle_deg);
                const double found = significant_height_m(world, place) / open_m;
                EXPECT_NEAR(found, expected, 0.15) << name << " at " << radius_m << " m, " << angle_deg;
                worst = std::max(worst, std::abs(found - expected));
            }
        }
        fmt::print("{}: at most {:.3f} from Sommerfeld's\n", name, worst);
    };
    must(world.change_swell(0, {1, 7, 270}));
    compare("swell", 7, 0.04, 6);
    must(world.change_swell(0, {}));
    must(world.change_wind_sea({.speed_mps = 12, .from_deg = 270, .height_m = 1.2, .period_s = 4.6}));
    compare("wind", 4.6, 0.15, 21);
}

TEST(Shelter, AHarbourBehindAGapIsCalmUntilTheWindComesFromItsOtherSide) {
    Scene scene = walled([](double z) { return std::abs(z - 800) > 20; });
    scene.wind = {18, 270, 100'000};
    scene.swells = {{2, 11, 260}};
    World world = world_of(scene);
    const double outside_m = significant_height_m(world, {80, 800});
    EXPECT_GT(outside_m, 3.5);
    for (const Xz place : {Xz{350, 800}, {500, 800}, {300, 700}, {240, 1000}}) {
        const double inside_m = significant_height_m(world, place);
        fmt::print("{:.2f} of the height outside\n", inside_m / outside_m);
        EXPECT_LT(inside_m, outside_m / 3);
    }
    must(world.change_swell(0, {}));
    must(world.change_wind(18, 90));
    EXPECT_LT(significant_height_m(world, {80, 700}), significant_height_m(world, {350, 700}) / 3);
}

TEST(Shelter, AReefLetsOverOnlyWhatItsDepthCanHold) {
    Scene scene =
        sea_on({800, 1200}, 8, 2, [](double x, double) { return std::abs(x - 250) < 50 ? -1 : -depth_m; });
    scene.swells = {{3, 10, 270}};
    const World world = world_of(scene);
    EXPECT_GT(significant_height_m(world, {120, 600}), 2.4);
    EXPECT_LT(significant_height_m(world, {450, 600}), 0.8); // McCowan's limit on the reef
}

TEST(Shelter, ALakesLeeTurnsWithTheWindAsABakeWouldHaveIt) {
    Scene scene = sea_on({1000, 700}, 50, 1, [](double, double) { return 10; });
    scene.ocean.reset();
    scene.lakes = {
        {.shore = {{60, 300}, {300, 80}, {700, 160}, {940, 360}, {640, 620}, {250, 560}}, .level_m = 9}};
    scene.wind = {12, 260};
    World turned = world_of(scene);
    double worst = 0;
    for (const double from_deg : {80, 170}) {
        must(turned.change_wind(12, from_deg));
        scene.wind.from_deg = from_deg;
        const World baked = world_of(scene);
        for (const Xz place : {Xz{130, 300}, {300, 200}, {500, 350}, {650, 540}, {860, 360}}) {
            const double ratio = significant_height_m(turned, place) / significant_height_m(baked, place);
            EXPECT_NEAR(ratio, 1, 0.15) << from_deg << " at " << place.x;
            worst = std::max(worst, std::abs(ratio - 1));
        }
    }
    fmt::print("at most {:.1f}% from a bake\n", 100 * worst);
    must(turned.change_wind(12, 80));
    EXPECT_GT(significant_height_m(turned, {130, 300}), 2 * significant_height_m(turned, {860, 360}));
}

TEST(Shelter, DependsOnTheWeatherAloneAndNotOnTheWayThere) {
    const Bytes file = isles::file(2048);
    World direct = loaded(file);
    World wandering = loaded(file);
    for (int change = 0; change < 3; ++change) {
        must(wandering.change_wind(30 * hash_unit(1, change), 360 * hash_unit(2, change)));
        must(wandering.change_swell(change % 2, {3 * hash_unit(3, change), 14, 360 * hash_unit(4, change)}));
    }
    for (World* world : {&direct, &wandering}) {
        must(world->change_swell(1, {1, 9, 20}));
        must(world->change_wind(9, 140));
        must(world->change_swell(0, {2, 12, 300}));
    }
    const auto points = scattered(3000, {300, 300}, {1400, 1400});
    EXPECT_EQ(hash_of(surface_at(direct, 7, points)), hash_of(surface_at(wandering, 7, points)));
}

} // namespace
} // namespace tarn::test
