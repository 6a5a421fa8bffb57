// What a scene's environment, lamps, images and props do to the picture.
#include "stage/ground/survey.hpp"
#include "stage/scenes.hpp"

#include <tarn/io.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

namespace tarn::stage {
namespace {

using test::must;
using test::pixel;

std::shared_ptr<const Setting> setting_from(const std::string& environment_json,
                                            std::vector<Lamp> lamps = {}) {
    return must(load_setting({.environment_json = environment_json, .lamps = std::move(lamps)}));
}

Daylight daylight_of(const std::string& environment_json, double time_s = 0, bool submerged = false) {
    return must(find_daylight({.time_s = time_s, .setting = setting_from(environment_json)}, 0, submerged));
}

float on_level_ground(const Daylight& daylight) {
    const Ambience& light = daylight.ambience;
    return light.sky_irradiance.g + light.sun_irradiance.g * std::max(light.sun_direction.y, 0.0F);
}

TEST(StageDaylight, TheSunAndThenTheMoonStand44DegreesSouthOfOverhead) {
    const glm::vec3 expected(0, std::cos(glm::radians(44.0F)), std::sin(glm::radians(44.0F)));
    const Ambience noon = daylight_of(R"({"day_time": 6000})").ambience;
    const Ambience midnight = daylight_of(R"({"day_time": 18000})").ambience;
    EXPECT_LT(glm::distance(noon.sun_direction, expected), 1e-3);
    EXPECT_LT(glm::distance(midnight.sun_direction, expected), 1e-3);
    EXPECT_EQ(noon.moon + noon.stars, 0);
    EXPECT_EQ(midnight.moon + midnight.stars, 2);
}

TEST(StageDaylight, EveryHourIsExposedToShowAndNoneIsBrighterThanNoon) {
    const float noon = on_level_ground(daylight_of(R"({"day_time": 6000})"));
    for (int tick = 0; tick < 24000; tick += 250) {
        const float light = on_level_ground(daylight_of(R"({"day_time": )" + std::to_string(tick) + "}"));
        EXPECT_GT(light, noon / 32) << tick;
        EXPECT_LT(light, 1.001F * noon) << tick;
    }
}

TEST(StageDaylight, TimeMovesTheSunAndLeavesTheExposure) {
    const std::string running = R"({"day_time": 6000, "day_time_advancing": true})";
    const Daylight later = daylight_of(running, 300); // 6,000 ticks
    const Daylight evening = daylight_of(R"({"day_time": 12000})");
    EXPECT_LT(glm::distance(later.ambience.sun_direction, evening.ambience.sun_direction), 1e-3);
    EXPECT_EQ(later.per_lux, daylight_of(running).per_lux);
    EXPECT_GT(evening.per_lux, 1.5F * later.per_lux);
    EXPECT_TRUE(daylight_of("{}", 300).looks_like(daylight_of("{}")));
    EXPECT_FALSE(later.looks_like(daylight_of(running)));
}

TEST(StageDaylight, RainHidesTheSunUnderTheStandardOvercastSky) {
    const Daylight rain = daylight_of(R"({"rain_level": 1})");
    EXPECT_EQ(rain.ambience.sun_irradiance, glm::vec3(0));
    EXPECT_NEAR(rain.sky_table.back().g / rain.sky_table.front().g, 3, 1e-3); // zenith over horizon
    EXPECT_NEAR(rain.fog.FogEnvironmentalEnd, 4000, 1);
}

TEST(StageDaylight, EffectsReachTheOpenWorld) {
    const Fog blind = daylight_of(R"({"blindness_ticks": 100})").fog;
    EXPECT_EQ(blind.FogEnvironmentalEnd, 5);
    EXPECT_LT(blind.FogColor.y, 1e-4);
    EXPECT_GT(daylight_of(R"({"blindness_ticks": 100})", 6).fog.FogEnvironmentalEnd, 5e4); // it has worn off
    EXPECT_GT(on_level_ground(daylight_of(R"({"day_time": 18000, "night_vision_ticks": -1})")),
              2 * on_level_ground(daylight_of(R"({"day_time": 18000})")));
}

TEST(StageDaylight, OnlyTheGamesPresetsSwitchTheFogUnderWater) {
    EXPECT_TRUE(daylight_of("{}", 0, true).looks_like(daylight_of("{}")));
    const std::string game = R"({"dimension": "overworld"})";
    EXPECT_FALSE(daylight_of(game, 0, true).water_has_own_optics);
    EXPECT_NEAR(daylight_of(game, 0, true).fog.FogEnvironmentalEnd, 24, 1e-3);
    EXPECT_NEAR(daylight_of(game, 5, true).fog.FogEnvironmentalEnd, 57.6, 1e-3);
    EXPECT_NEAR(daylight_of(game, 30, true).fog.FogEnvironmentalEnd, 96, 1e-3);
    EXPECT_EQ(daylight_of(R"({"dimension": "overworld", "camera_medium": "water"})").fog.FogEnvironmentalEnd,
              1024);
}

TEST(StageSkyImage, AnEvenSkyKeepsItsLightAndASpotBecomesTheSun) {
    Texels panorama{256, 128, std::vector(std::size_t{256} * 128, glm::vec4(2))};
    EXPECT_EQ(separate_sun(panorama).sun_irradiance, glm::vec3(0));
    EXPECT_NEAR(separate_sun(panorama).irradiance.g, 2 * pi, 1e-3);

    panorama.values[32 * 256 + 192] = glm::vec4(1e6); // 44.3 degrees up, 0.7 south of east
    const SkyImage sky = separate_sun(panorama);
    const double level = std::cos(glm::radians(44.3));
    EXPECT_LT(glm::distance(sky.sun_direction, glm::vec3(level, std::sin(glm::radians(44.3)), 0.009)), 2e-3);
    const double flux = 1e6 * level * std::pow(pi / 128, 2);
    EXPECT_NEAR(sky.sun_irradiance.g, flux, 0.01 * flux);
}

/// A pond on a plain.
class StageSetting : public testing::Test {
protected:
    Picture draw(const Shot& shot) { return must(stage.render(scene.terrain, world, shot)); }

    Scene scene = test::pond_on(test::terrain_of(50, 10, [](double, double) { return 100.5; }));
    Snapshot world = test::baked(scene);
    Stage stage = must(Stage::create({.validate = true}));
};

TEST_F(StageSetting, TheGamesFogReachesThePictureUnchanged) {
    Shot shot{.camera = {.position = {250, 130, 250}, .look_at = {300, 120, 250}}, .width = 32, .height = 18};
    shot.setting = setting_from(R"({"dimension": "the_nether", "biome": "crimson_forest"})");
    // 150 m off, past the fog's end. At 12 chunks the biome's #330303 takes in 0.146 of the black sky.
    EXPECT_EQ(pixel(draw(shot).display, 16, 8), glm::floor(glm::dvec3(0x33, 0x03, 0x03) * (1 - 0.146)));

    shot.camera = {.position = {205, 99.7, 250}, .look_at = {300, 98, 250}, .fov_deg = 5};
    shot.setting = setting_from(R"({"dimension": "overworld"})");
    EXPECT_LT(glm::distance(pixel(draw(shot).display, 16, 9), glm::dvec3(0x05, 0x05, 0x33)), 1.5);
}

TEST_F(StageSetting, LampsFallOffAsTheInverseSquareAndSpotsKeepToTheirCone) {
    Shot shot{.camera = {.position = {180, 104, 180}, .look_at = {180, 0, 180}, .fov_deg = 90},
              .width = 33,
              .height = 33};
    const auto lit_by = [&](const std::vector<Lamp>& lamps) {
        shot.setting = setting_from(R"({"day_time": 18000})", lamps);
        return draw(shot).linear;
    };
    const auto dark = lit_by({});
    const auto added = [&](const RgbImage<float>& image, int x) {
        return pixel(image, x, 16).r - pixel(dark, x, 16).r;
    };
    const auto near = lit_by({{.position = {180, 120.5, 180}, .candela = 4000, .range_m = 400}});
    const auto far = lit_by({{.position = {180, 140.5, 180}, .candela = 4000, .range_m = 400}});
    EXPECT_NEAR(added(near, 16) / added(far, 16), 4, 0.1); // the air's halo adds a little to both
    const auto spot =
        lit_by({{.position = {180, 120.5, 180}, .candela = 4000, .range_m = 400, .cone_deg = 5}});
    EXPECT_NEAR(added(spot, 16) / added(near, 16), 1, 0.02);
    EXPECT_LT(added(spot, 1), 0.02 * added(near, 1)); // 9 degrees off its axis
}

TEST_F(StageSetting, ASunriseThatOverflowsHalfFloatsRenders) {
    TARN_NEEDS_DATA();
    scene.sky_image = test::data_folder() / "skies/sunrise_1k.hdr";
    const auto setting = must(load_setting(scene));
    const glm::dvec3 sun = setting->sky.value_or(SkyImage{}).sun_direction;
    // The data's own notes put it at pixel (613, 233) of 1024 x 512.
    EXPECT_NEAR(glm::degrees(std::asin(sun.y)), 7.9, 0.3);
    EXPECT_NEAR(glm::degrees(std::atan2(sun.x, -sun.z)), 360 * 613.5 / 1024 - 180, 0.3);

    const glm::dvec3 eye(230, 102, 280);
    const Picture picture = draw({.camera = {.position = to_api(eye), .look_at = to_api(eye + sun)},
                                  .width = 97,
                                  .height = 55,
                                  .setting = setting});
    EXPECT_TRUE(std::ranges::all_of(picture.linear.channels,
                                    [](float value) { return std::isfinite(value) && value >= 0; }));
    EXPECT_GT(pixel(picture.linear, 48, 27).r, 100 * pixel(picture.linear, 5, 2).r);
    EXPECT_THAT(pixel(picture.display, 5, 2).b, testing::AllOf(testing::Gt(60), testing::Lt(250)));
}

TEST_F(StageSetting, SamplesAverageAPictureOfTwiceTheSize) {
    Shot shot{.camera = {.position = {250, 110, 250}, .look_at = {300, 100, 250}},
              .width = 32,
              .height = 18,
              .draw_ground = false,
              .samples = 2,
              .screen_reflections = false};
    const Picture averaged = draw(shot);
    ASSERT_EQ(averaged.display.channels.size(), 3U * 32 * 18);
    shot.samples = 1;
    shot.width = 64;
    shot.height = 36;
    const Picture fine = draw(shot);
    for (int y = 5; y < 18; ++y) { // under the clouds, whose detail follows the samples
        for (int x = 0; x < 32; ++x) {
            const glm::dvec3 mean =
                (pixel(fine.linear, 2 * x, 2 * y) + pixel(fine.linear, 2 * x + 1, 2 * y) +
                 pixel(fine.linear, 2 * x, 2 * y + 1) + pixel(fine.linear, 2 * x + 1, 2 * y + 1)) /
                4.0;
            ASSERT_LT(glm::distance(pixel(averaged.linear, x, y), mean), 0.01 * glm::length(mean) + 1e-3)
                << x << ", " << y;
        }
    }
}

} // namespace
} // namespace tarn::stage
