// Ripples, wakes, splashes and rain, and their way back to the CPU.
#include "render/host.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>

namespace tarn::test {
namespace {

using testing::HasSubstr;

class Ripples : public testing::Test {
protected:
    void TearDown() override { host().restart(); }
};

/// Stirs, and lets the frames in flight go by.
RippleSquare read(const Snapshot& world, double time_s, Stirring stirring,
                  ReadBack what = ReadBack::ripples) {
    stirring.read_back = what;
    must(host().stir(world, time_s, stirring));
    must(host().draw_all(world, {}, time_s));
    must(host().draw_all(world, {}, time_s));
    return *host().readback();
}

template <class Visit>
void for_each_texel(const RippleSquare& readback, const Visit& visit) {
    for (std::uint32_t at = 0; const RippleTexel& texel : readback.texels) {
        const glm::dvec2 cell(glm::uvec2(at % readback.side, at / readback.side));
        visit(glm::dvec2(readback.corner.x, readback.corner.z) + cell * readback.cell_m, texel);
        ++at;
    }
}

double peak_m(const RippleSquare& readback) {
    return std::abs(std::ranges::max(readback.texels, {}, [](const RippleTexel& texel) {
                        return std::abs(texel.ripple_m);
                    }).ripple_m);
}

/// The sum of the squared heights, and where their middle is.
std::pair<double, glm::dvec2> energy_of(const RippleSquare& readback) {
    glm::dvec3 sum{};
    for_each_texel(readback, [&](glm::dvec2 place, const RippleTexel& texel) {
        sum += glm::dvec3(place, 1) * std::pow(texel.ripple_m, 2);
    });
    return {sum.z, glm::dvec2(sum) / sum.z};
}

TEST_F(Ripples, AWakeHasKelvinsAngle) {
    const Snapshot world = baked(flat_sea_scene(200));
    for (const float speed_mps : {2.0F, 3.0F, 5.0F}) {
        const double length_m = 2 * pi * speed_mps * speed_mps / gravity_mps2; // of the waves that keep pace
        host().restart({128, length_m / 11, 0.1});
        const double run_s = 20 * length_m / speed_mps;
        Wake boat{.velocity_mps = {speed_mps, 0},
                  .length_m = static_cast<float>(0.6 * length_m),
                  .beam_m = static_cast<float>(0.25 * length_m)};
        Stirring stirring{.wakes = {&boat, 1}};
        for (double time_s = 0; time_s < run_s; time_s += 0.5) {
            boat.position = {1000 + speed_mps * time_s, 0, 0};
            stirring.centre = {boat.position.x - 4 * length_m, 0, 0};
            must(host().stir(world, time_s, stirring));
        }
        const double end_s = 0.5 * std::ceil(run_s / 0.5);
        boat.position.x = 1000 + speed_mps * end_s;
        // A wake is highest just inside its edge, and there its energy has fallen to half again.
        std::array<double, 60> by_half_degree{};
        for_each_texel(read(world, end_s, stirring), [&](glm::dvec2 place, const RippleTexel& texel) {
            const double behind_m = boat.position.x - place.x;
            const auto bin =
                static_cast<std::size_t>(2 * glm::degrees(std::atan2(std::abs(place.y), behind_m)));
            if (behind_m > 4 * length_m && behind_m < 8 * length_m && bin < by_half_degree.size()) {
                by_half_degree[bin] += std::pow(texel.ripple_m, 2);
            }
        });
        const double most = std::ranges::max(std::span(by_half_degree).subspan(10));
        const auto edge = std::find_if(by_half_degree.rbegin(), by_half_degree.rend(),
                                       [&](double energy) { return energy > most / 2; });
        const double angle_deg = 0.5 * static_cast<double>(by_half_degree.rend() - edge);
        fmt::print("the wake's half-angle at {} m/s: {} degrees\n", speed_mps, angle_deg);
        EXPECT_NEAR(angle_deg, 19.5, 1);
    }
}

TEST_F(Ripples, DoNotDependOnTheFrameRate) {
    const Snapshot world = baked(flat_sea_scene());
    std::vector<double> peaks_m;
    for (const bool splashing : {true, false}) {
        peaks_m.clear();
        for (const int rate : {20, 60, 240}) {
            host().restart({32, 0.5});
            const Splash splash{{256, 0, 256}, 0.21, 0.8F};
            Wake boat{.velocity_mps = {3, 0}};
            Stirring stirring{.centre = {256, 0, 256}, .wakes = {&boat, splashing ? 0U : 1U}};
            for (int frame = 0; frame <= rate; ++frame) {
                const double time_s = static_cast<double>(frame) / rate;
                boat.position = {253 + 3 * time_s, 0, 256};
                stirring.splashes = {
                    &splash,
                    splashing && frame == static_cast<int>(std::ceil(splash.time_s * rate)) ? 1U : 0U};
                must(host().stir(world, time_s, stirring));
            }
            peaks_m.push_back(peak_m(read(world, 1, stirring)));
        }
        const auto [least, most] = std::ranges::minmax(peaks_m);
        EXPECT_GT(least, 0.01);
        EXPECT_LT(most / least, 1.05);
    }
}

TEST_F(Ripples, StayBoundedForHalfAnHourAndThenDie) {
    // With the longest step, on a river between its banks. The simulation is linear in the draught, so a
    // light boat stands for the deepest, whose ripples would be cut off at the bed on their way back.
    const Snapshot world = baked(lake_and_river_scene());
    host().restart({16, 1, 0.1});
    const DVec3 centre{340, water_at(world, 340, 128).level_m, 128};
    const Wake boat{.position = centre, .draught_m = 0.2F};
    const auto height = [&](double time_s, bool afloat) {
        return peak_m(read(world, time_s, {.centre = centre, .wakes = {&boat, afloat ? 1U : 0U}}));
    };
    double first_minute_m = 0;
    for (int second = 0; second <= 60; second += 2) {
        first_minute_m = std::max(first_minute_m, height(second, true));
    }
    EXPECT_GT(first_minute_m, 0.01);
    for (int second = 80; second <= 1800; second += 20) {
        ASSERT_LT(height(second, true), 2 * first_minute_m) << second;
    }
    height(1820, false);
    height(1840, false);
    EXPECT_LT(height(1860, false), 0.01 * first_minute_m);
}

TEST_F(Ripples, DriftWithTheCurrentAndLeaveFoamThatDoesToo) {
    Scene scene = lake_and_river_scene();
    scene.rivers[0].width_m = {40};
    scene.rivers[0].discharge_m3s = 30;
    const Snapshot world = baked(scene);
    host().restart({64, 0.25, 0.05});
    const SurfaceSample river = water_at(world, 340, 128);
    const Splash splash{{340, river.level_m, 128}, 0, 0.3F};
    must(host().stir(world, 0, {.centre = splash.position, .splashes = {&splash, 1}}));
    const RippleSquare later = read(world, 2, {.centre = {338.5, river.level_m, 129}});
    EXPECT_GT(std::abs(river.flow_mps.x), 0.5);
    EXPECT_NEAR((energy_of(later).second.x - 340) / (2 * river.flow_mps.x), 1, 0.1);
    glm::dvec2 foam{};
    for_each_texel(later, [&](glm::dvec2 place, const RippleTexel& texel) {
        foam += glm::dvec2(place.x - 340, 1) * double{texel.foam};
    });
    EXPECT_NEAR(foam.x / foam.y / (2 * river.flow_mps.x), 1, 0.1);
}

TEST_F(Ripples, ComeBackFromABankAndDoNotCrossIt) {
    Scene scene{.terrain = terrain_of(32, 4, [](double, double) { return 1; }),
                .lakes = {{.name = "tank",
                           .shore = {{20, 20}, {100, 20}, {100, 100}, {20, 100}},
                           .smooth = false,
                           .level_m = 0}}};
    const Snapshot world = baked(scene);
    // The half of the rings that goes east either meets the bank at x = 100, or has open water.
    const auto west_of_it = [&](double x) {
        host().restart({64, 0.4, 1.0 / 30});
        const Splash splash{{x, 0, 60}, 0, 0.7F};
        must(host().stir(world, 0, {.centre = splash.position, .splashes = {&splash, 1}}));
        double energy = 0;
        for_each_texel(read(world, 5, {.centre = splash.position}),
                       [&](glm::dvec2 place, const RippleTexel& texel) {
                           energy += place.x < x + 1.5 ? std::pow(texel.ripple_m, 2) : 0;
                           EXPECT_TRUE(place.x < 100.5 || texel.ripple_m == 0);
                       });
        return energy;
    };
    const double gain = west_of_it(98.5) / west_of_it(60);
    fmt::print("a bank leaves {:.2f} times the energy on its side\n", gain);
    EXPECT_GT(gain, 1.3);
    EXPECT_LT(gain, 2);
}

TEST_F(Ripples, TheGpusFlowAndWavesAreTheQueries) {
    host().restart({32, 0.7});
    for (const auto& [scene, centre] :
         {std::pair{lake_and_river_scene(), DVec3{300, 102, 128}}, {sea_scene(), {1e5, 0, -1e5}}}) {
        const Snapshot world = baked(scene);
        const RippleSquare readback = read(world, 86'400.3, {.centre = centre}, ReadBack::ripples_and_waves);
        double highest_m = 0;
        for_each_texel(readback, [&](glm::dvec2 place, const RippleTexel& texel) {
            if (const SurfaceSample rest = water_at(world, place.x, place.y);
                rest.wet() && rest.shore_m > 2) {
                ASSERT_NEAR(texel.flow_mps.x, rest.flow_mps.x, 0.01); // the GPU holds flow in half floats
                ASSERT_NEAR(texel.flow_mps.y, rest.flow_mps.z, 0.01);
                const Vec3 moved = texel.displacement_m;
                ASSERT_NEAR(readback.corner.y + texel.level_m + moved.y,
                            water_at(world, place.x + moved.x, place.y + moved.z, readback.time_s).surface_m,
                            0.01);
                highest_m = std::max<double>(highest_m, moved.y);
            }
        });
        EXPECT_GT(highest_m, 0.02);
    }
}

TEST_F(Ripples, AQueryThatTakesThemInAgreesWithThePictureAndKnowsItsAge) {
    const Snapshot world = baked(flat_sea_scene());
    host().restart({128, 0.1, 0.05});
    const std::array splashes{Splash{{256, 0, 256}, 0, 0.6F}, Splash{{258, 0, 257}, 0.9, 0.6F}};
    must(host().stir(world, 0,
                     {.centre = {256, 0, 256}, .splashes = splashes, .read_back = ReadBack::ripples}));
    EXPECT_EQ(host().readback(), nullptr);
    const RippleSquare readback = read(world, 1, {.centre = {256, 0, 256}});
    const Take take{.eye = {256, 8, 256}, .target = {256, 0, 256}};
    std::vector<DVec3> points;
    for (const glm::vec4 drawn : host().draw(world, take, 1).surface) {
        points.push_back(to_api(take.eye + glm::dvec3(drawn)));
    }
    std::vector<SurfaceSample> samples(points.size());
    must(sample_surface(world, 1, points, samples));
    EXPECT_DOUBLE_EQ(must(add_ripples(readback, 1.25, points, samples)), 0.25);
    for (std::size_t at = 0; at < points.size(); ++at) {
        ASSERT_NEAR(samples[at].surface_m, points[at].y, 0.02);
    }
    EXPECT_GT(std::ranges::max(points, {}, &DVec3::y).y, 0.1);
}

TEST_F(Ripples, ASplashThrowsSprayAndIsGoneWithinThreeSeconds) {
    const Snapshot world = baked(flat_sea_scene());
    host().restart({16, 1, 0.1});
    const Splash splash{{262, 0, 256}, 0, 0.5F, 10};
    must(host().stir(world, 0, {.centre = splash.position, .splashes = {&splash, 1}}));
    Take take{.eye = {256, 0.3, 256}, .target = {262, 0.3, 256}};
    take.scene = [](const Ray&) { return Opaque{}; };
    const auto drops_in_the_air = [&](double time_s) {
        const Frame frame = host().draw(world, take, time_s);
        return std::ranges::count_if(std::span(frame.color).first(std::size_t{38} * take.width),
                                     [](glm::vec3 color) { return color.g > 0.02F; });
    };
    EXPECT_GT(drops_in_the_air(0.5), 30);
    EXPECT_EQ(drops_in_the_air(3), 0);
}

TEST(Rain, MakesMoreRingsAsItGrows) {
    const Snapshot world = baked(flat_sea_scene());
    Take take = Take{.eye = {256, 1, 256}, .target = {256, 0, 256}}.showing("normals");
    const auto tilted = [&](float rain) {
        take.frame.rain = rain;
        return std::ranges::count_if(host().draw(world, take, 5).color,
                                     [](glm::vec3 color) { return std::abs(color.r - 0.5F) > 0.005F; });
    };
    EXPECT_EQ(tilted(0), 0);
    EXPECT_GT(tilted(0.3F), 50);
    EXPECT_GT(tilted(1), 2 * tilted(0.3F));
}

TEST_F(Ripples, BadOnesAreRefusedByField) {
    const Snapshot world = baked(flat_sea_scene());
    const std::vector<Wake> crowd(most_wakes + 1);
    const Wake deep{.draught_m = 11};
    const Splash nowhere{.position = {NAN, 0, 0}};
    EXPECT_THAT(error_text(host().stir(world, 0, {.wakes = crowd})), HasSubstr("the 32 that matter most"));
    EXPECT_THAT(error_text(host().stir(world, 0, {.wakes = {&deep, 1}})), HasSubstr("wakes[0].draught_m"));
    EXPECT_THAT(error_text(host().stir(world, 0, {.splashes = {&nowhere, 1}})),
                HasSubstr("splashes[0].position"));
    EXPECT_THAT([] { host().restart({100}); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("ripples.side")));
}

} // namespace
} // namespace tarn::test
