// The rules that the reference cases do not reach: the classic set, the open world, draws, and time.
#include "core/math.hpp"
#include "support/support.hpp"

#include <tarn/environment_stepper.hpp>

#include <glm/gtc/matrix_transform.hpp>

namespace tarn::test {
namespace {

using enum CameraMedium;
constexpr auto classic = EnvironmentRules::classic;
constexpr double one_step = 1.0 / 255;

EnvironmentFrame frame_of(const EnvironmentState& state) {
    return must(compute_frame(state));
}

template <int Size>
testing::AssertionResult near(glm::vec<Size, float> got, glm::vec<Size, double> expected, double tolerance) {
    for (int i = 0; i < Size; ++i) {
        if (!(std::abs(got[i] - expected[i]) <= tolerance)) {
            return testing::AssertionFailure()
                   << "element " << i << " is " << got[i] << ", not " << expected[i];
        }
    }
    return testing::AssertionSuccess();
}

testing::AssertionResult has_color(const Fog& fog, glm::dvec3 color, double tolerance = 1e-6) {
    return near(glm::vec3(fog.FogColor.x, fog.FogColor.y, fog.FogColor.z), color, tolerance);
}

/// Start, end, sky end and clouds end.
testing::AssertionResult has_distances(const Fog& fog, glm::dvec4 distances) {
    return near(
        glm::vec4(fog.FogEnvironmentalStart, fog.FogEnvironmentalEnd, fog.FogSkyEnd, fog.FogCloudsEnd),
        distances, 0.01);
}

testing::AssertionResult same_matrix(const Mat4& got, const glm::dmat4& expected) {
    for (int column = 0; column < 4; ++column) {
        if (auto same = near(to_glm(got)[column], expected[column], 1e-6); !same) {
            return same << " in column " << column;
        }
    }
    return testing::AssertionSuccess();
}

TEST(GameRules, DistancesOfSpectatorsBossesAndLongViews) {
    EXPECT_TRUE(has_distances(frame_of({.camera_medium = lava, .spectator = true}).fog, {-8, 96, 96, 96}));
    EXPECT_TRUE(has_distances(frame_of({.rain_level = 1, .boss_fog = true}).fog, {-160, 96, 96, 96}));
    EXPECT_TRUE(
        has_distances(frame_of({.dimension = "the_nether", .rain_level = 1}).fog, {10, 96, 192, 2048}));
    EXPECT_TRUE(
        has_distances(frame_of({.camera_medium = water, .blindness_ticks = 99}).fog, {1.25, 5, 4, 4}));
    const Fog far = frame_of({.render_distance_chunks = 64}).fog;
    EXPECT_EQ(far.FogRenderDistanceStart, 1024 - 64);
    EXPECT_EQ(far.FogSkyEnd, 512);
}

TEST(GameRules, FlatWorldsDarkenOverOneBlock) {
    const glm::dvec3 noon = glm::dvec3(0xb5, 0xd0, 0xff) / 255.0;
    EXPECT_TRUE(has_color(frame_of({.flat_world = true, .camera_position = {0, -60, 0}}).fog, noon));
    EXPECT_TRUE(has_color(frame_of({.flat_world = true, .camera_position = {0, -63.5, 0}}).fog, noon / 4.0));
}

TEST(GameRules, AHostsBiomesBlendAlongEveryAxis) {
    EnvironmentState state{.camera_position = {0, 0, 0}, .camera_medium = water, .water_vision_ticks = 600};
    for (const auto axis : {&IVec3::x, &IVec3::y, &IVec3::z}) {
        state.biome_at = [axis](IVec3 cell) { return cell.*axis < 0 ? "ocean" : "swamp"; };
        EXPECT_NEAR(frame_of(state).fog.FogEnvironmentalEnd, 96 * (1 + 0.85) / 2, 1e-4);
    }
    state.biome_at = [](IVec3) { return "oceans"; };
    EXPECT_EQ(error_text(compute_frame(state)), R"(biome_at: unknown biome "oceans"; did you mean "ocean"?)");
}

TEST(GameRules, BadValuesFromCodeAreNamed) {
    EXPECT_EQ(error_text(compute_frame({.gamma = NAN})), "gamma: is nan, must be from 0 to 1");
    EXPECT_EQ(compute_frame({.framebuffer_size = {640, 0}}).error().field, "framebuffer_size");
    EXPECT_TRUE(compute_frame({.fov_multiplier = 0.1F}));
    EnvironmentPresets presets = builtin_presets();
    presets.dimensions["overworld"].attributes.fog_end_distance = -1;
    EXPECT_EQ(compute_frame({}, presets).error().field,
              "presets.dimensions.overworld.attributes.fog_end_distance");
}

TEST(GameRules, TheSunFollowsItsEasingCurveFromEastToWest) {
    for (const double t : {0.1, 0.3, 0.5, 0.8}) {
        const auto bezier = [t](double a, double b) {
            return 3 * (1 - t) * t * ((1 - t) * a + t * b) + t * t * t;
        };
        const std::int64_t day_time = 6000 + std::lround(24000 * bezier(0.362, 0.638));
        EXPECT_NEAR(frame_of({.day_time = day_time}).attributes.sun_angle, 360 * bezier(0.241, 0.759), 0.01);
    }
    EXPECT_GT(frame_of({.day_time = 0}).sun_direction.x, 0.9);
    EXPECT_LT(frame_of({.day_time = 12000}).sun_direction.x, -0.9);
    // Across noon the angle wraps from 360 to 0.
    EXPECT_NEAR(frame_of({.day_time_advancing = true, .partial_tick = 0.5F}).sun_direction.y, 1, 1e-6);
}

TEST(ClassicRules, FogFollowsTheCosineDayFactor) {
    // At 32 chunks no sky is mixed in, and facing south no sunset.
    for (const auto& [day_time, a] :
         {std::pair{6000, 1.0}, {10000, 1.0}, {12000, 0.5}, {13000, 0.2412}, {18000, 0.0}}) {
        const Fog fog = frame_of({.rules = classic, .day_time = day_time, .render_distance_chunks = 32}).fog;
        const glm::dvec3 scale{0.94 * a + 0.06, 0.94 * a + 0.06, 0.91 * a + 0.09};
        EXPECT_TRUE(has_color(fog, glm::dvec3(0xc0, 0xd8, 0xff) / 255.0 * scale, 0.51 * one_step))
            << day_time;
    }
}

TEST(ClassicRules, TheEndScalesItsBiomesFog) {
    EnvironmentState state{
        .rules = classic, .dimension = "the_end", .biome = "the_end", .render_distance_chunks = 32};
    EXPECT_TRUE(has_color(frame_of(state).fog, 0.15 * glm::dvec3(0xa0, 0x80, 0xa0) / 255.0, one_step / 2));
    state.biome = "pale_garden";
    EXPECT_TRUE(has_color(frame_of(state).fog, 0.15 * glm::dvec3(0x81, 0x77, 0x70) / 255.0, one_step / 2));
}

TEST(ClassicRules, Distances) {
    for (const auto& [ticks, end] :
         {std::pair{0, 24.0}, {44, 24.0}, {64, 41.0}, {84, 58.0}, {331, 77.0}, {578, 96.0}}) {
        const Fog fog = frame_of({.rules = classic, .camera_medium = water, .water_vision_ticks = ticks}).fog;
        EXPECT_TRUE(has_distances(fog, {-8, end, 192, 2048})) << ticks;
    }
    EXPECT_TRUE(has_distances(frame_of({.rules = classic, .rain_level = 1}).fog, {-80, 896, 192, 2048}));
    EXPECT_TRUE(has_distances(
        frame_of({.rules = classic, .dimension = "the_nether", .render_distance_chunks = 20}).fog,
        {16, 160, 320, 2048}));
    EXPECT_TRUE(has_distances(frame_of({.rules = classic, .boss_fog = true, .render_distance_chunks = 5}).fog,
                              {4, 96, 80, 2048}));
    EXPECT_TRUE(has_distances(frame_of({.rules = classic, .blindness_ticks = 5}).fog, {1.25, 5, 192, 2048}));
    EXPECT_TRUE(
        has_distances(frame_of({.rules = classic, .darkness_active = true}).fog, {11.25, 15, 192, 2048}));
    EXPECT_FLOAT_EQ(frame_of({.rules = classic, .render_distance_chunks = 2}).fog.FogRenderDistanceStart,
                    28.8F);
}

TEST(ClassicRules, ColoursAndLight) {
    EXPECT_TRUE(has_color(frame_of({.rules = classic, .camera_medium = lava}).fog, {0.6, 0.1, 0}));
    EXPECT_TRUE(
        has_color(frame_of({.rules = classic, .camera_medium = powder_snow}).fog, {0.623, 0.734, 0.785}));
    EXPECT_TRUE(has_color(frame_of({.rules = classic, .blindness_ticks = 5}).fog, {0, 0, 0}));
    EXPECT_EQ(frame_of({.rules = classic, .flat_world = true, .camera_position = {0, -64, 0}}).fog.FogColor.z,
              1);
    const EnvironmentFrame frame = frame_of({.rules = classic,
                                             .previous_biome = "swamp",
                                             .ms_in_biome = 2500,
                                             .camera_medium = water,
                                             .partial_tick = 0.5F,
                                             .water_vision_ticks = 600,
                                             .darkness_blend = 1,
                                             .conduit_power = true});
    EXPECT_TRUE(has_color(frame.fog, glm::dvec3(0x14, 0x14, 0x25) / 255.0));
    EXPECT_EQ(frame.globals.GameTime, 0.25F);
    EXPECT_EQ(frame.lightmap.NightVisionFactor, 0);
    EXPECT_EQ(frame.lightmap.BrightnessFactor, 0.5F);
}

TEST(OpenWorld, SeesKilometresAtAnyHeightAndLeavesWaterToTheRenderer) {
    EnvironmentState state = open_world_state();
    const EnvironmentFrame clear = frame_of(state);
    EXPECT_LT(fog_value(clear.fog, {5000, 0, 0}), 0.1);
    EXPECT_GT(clear.sun_direction.z, 0.5);
    state.camera_position.y = -10999;
    state.camera_medium = water;
    const EnvironmentFrame deep = frame_of(state);
    EXPECT_TRUE(has_color(deep.fog, glm::dvec3(0xc0, 0xd8, 0xff) / 255.0));
    EXPECT_EQ(deep.fog.FogEnvironmentalEnd, clear.fog.FogEnvironmentalEnd);
    EXPECT_EQ(deep.projection.ProjMat.m, clear.projection.ProjMat.m);
    state.rain_level = 1;
    EXPECT_EQ(frame_of(state).fog.FogEnvironmentalEnd, 4000);
    EXPECT_TRUE(has_color(linear_fog({{0.5F, 0.02F, 1, 1}}, 2), {2 * 0.214041, 2 * 0.02 / 12.92, 2}));
}

TEST(Transforms, AgreeWithGlm) {
    EnvironmentState state{.camera_medium = water, .framebuffer_size = {800, 600}, .fov_multiplier = 1.1F};
    aim_camera(state, {10, 20, 30}, {7, 18, 35});
    const glm::dmat4 tilt = glm::rotate(glm::dmat4(1), 0.2, {0, 0, 1});
    state.view_effects = to_api(glm::mat4(tilt));
    const EnvironmentFrame frame = frame_of(state);
    const glm::dmat4 view = glm::lookAt(glm::dvec3(0), {-3, -2, 5}, {0, 1, 0});
    EXPECT_TRUE(same_matrix(frame.transforms.ModelViewMat, view));
    EXPECT_TRUE(same_matrix(frame.projection.ProjMat,
                            glm::perspective(glm::radians(66.0), 4.0 / 3, 0.05, 2048.0) * tilt));
    EXPECT_TRUE(same_matrix(hand_projection(frame).ProjMat,
                            glm::perspective(glm::radians(60.0), 4.0 / 3, 0.05, 100.0)));
    EXPECT_TRUE(
        same_matrix(gui_projection({320, 240}).ProjMat, glm::ortho(0.0, 320.0, 240.0, 0.0, 1000.0, 11000.0)));
    EXPECT_TRUE(
        same_matrix(post_projection({320, 240}).ProjMat, glm::ortho(0.0, 320.0, 0.0, 240.0, 0.1, 1000.0)));
    EXPECT_TRUE(same_matrix(transforms_for(frame, DrawKind::decal_in_front).ModelViewMat,
                            glm::scale(view, glm::dvec3(1 - 1.0 / 4096))));
    EXPECT_TRUE(same_matrix(transforms_for(frame, DrawKind::gui).ModelViewMat,
                            glm::translate(glm::dmat4(1), {0, 0, -11000})));
}

TEST(Transforms, CarryEachDrawsColourAndTexture) {
    const EnvironmentFrame night =
        frame_of({.day_time = 18000, .wall_clock_ms = 3750, .rain_level = 0.25F, .model_offset = {1, 2, 3}});
    EXPECT_EQ(transforms_for(night, DrawKind::sun_and_moon).ColorModulator.w, 0.75F);
    EXPECT_EQ(transforms_for(night, DrawKind::stars).ColorModulator.x, 0.375F);
    EXPECT_EQ(transforms_for(frame_of({}), DrawKind::sky_disc).ColorModulator.x, 0x78 / 255.0F);
    EXPECT_EQ(transforms_for(frame_of({.day_time = 12512}), DrawKind::sunrise_glow).ColorModulator.w,
              0xe9 / 255.0F);
    const DynamicTransforms border = transforms_for(night, DrawKind::world_border);
    EXPECT_TRUE(same_matrix(border.TextureMat, glm::translate(glm::dmat4(1), {0.25, 0.25, 0})));
    EXPECT_EQ(border.ModelOffset.z, 3);
    EXPECT_TRUE(near(to_glm(frame_of({.dimension = "the_nether"}).lighting.Light1_Direction),
                     glm::normalize(glm::dvec3(-0.2, -1, 0.7)), 1e-6));
}

TEST(Transforms, OnlyDistantSectionsFadeIn) {
    const EnvironmentFrame frame = frame_of({.camera_position = {12.5, 72, 8}});
    EXPECT_EQ(chunk_section(frame, {.position = {32, 64, 0}, .age_s = 0.15F}).ChunkVisibility, 1); // 27.5 m
    EXPECT_FLOAT_EQ(chunk_section(frame, {.position = {32, 64, 16}, .age_s = 0.15F}).ChunkVisibility, 0.2F);
    EXPECT_EQ(chunk_section(frame, {.position = {320, 64, 0}, .fade_s = 0}).ChunkVisibility, 1);
}

EnvironmentFrame play(EnvironmentStepper& stepper, double seconds, int frames_per_second = 60) {
    EnvironmentFrame frame;
    for (long i = 0; i < std::lround(seconds * frames_per_second); ++i) {
        frame = must(stepper.advance(1.0 / frames_per_second));
    }
    return frame;
}

TEST(Stepper, ClockRunsAtAnyTickRateAndFrameRate) {
    for (const int frames_per_second : {3, 60, 144}) {
        EnvironmentStepper stepper({.game_time = 23990, .day_time_advancing = true, .tick_rate = 7.25F});
        EXPECT_NEAR(play(stepper, 2, frames_per_second).globals.GameTime, 4.5 / 24000, 1e-9);
        EXPECT_EQ(stepper.state.day_time, 6014);
        EXPECT_EQ(stepper.state.wall_clock_ms, 2000);
        stepper.state.ticks_frozen = true;
        EXPECT_NEAR(play(stepper, 2).globals.GameTime, 5.0 / 24000, 1e-9);
    }
}

TEST(Stepper, EyesAdaptUnderWaterAndForgetTenTimesFaster) {
    EnvironmentStepper stepper({.camera_medium = water});
    EXPECT_NEAR(play(stepper, 2).fog.FogEnvironmentalEnd, 24, 1e-4);
    EXPECT_NEAR(play(stepper, 3).fog.FogEnvironmentalEnd, 57.6, 1e-4);
    EXPECT_NEAR(play(stepper, 25).fog.FogEnvironmentalEnd, 96, 1e-4);
    stepper.state.camera_medium = air;
    EXPECT_EQ(play(stepper, 2.5).fog.FogEnvironmentalEnd, 1024);
    stepper.state.camera_medium = water;
    EXPECT_NEAR(must(stepper.advance(0)).fog.FogEnvironmentalEnd, 57.6, 1e-4);
    stepper.state.spectator = true;
    EXPECT_NEAR(play(stepper, 2.5).fog.FogEnvironmentalEnd, 96, 1e-4);
}

TEST(Stepper, RainFogClosesInGeometricallyAndNeverOvershoots) {
    EnvironmentStepper stepper({.rain_level = 1, .rain_fog = 0});
    EXPECT_NEAR(play(stepper, 0.25, 20).fog.FogEnvironmentalStart, -160 * (1 - std::pow(0.8, 5)), 1e-3);
    EXPECT_EQ(must(stepper.advance(3)).fog.FogEnvironmentalStart, -160);
    stepper.targets.rain_level = 0;
    play(stepper, 2.5);
    EXPECT_NEAR(stepper.state.rain_level, 0.5, 1e-5);
    EXPECT_NEAR(play(stepper, 10).fog.FogEnvironmentalEnd, 1024, 1e-3);
}

TEST(Stepper, DarknessFadesInPulsesAndFadesOut) {
    EnvironmentStepper stepper({});
    stepper.targets.darkness_ticks = 200;
    EXPECT_NEAR(must(stepper.advance(11.5 / 20)).fog.FogEnvironmentalEnd, 192 - 177 * 10.5 / 22, 1e-3);
    EXPECT_EQ(must(stepper.advance(29.5 / 20)).lightmap.DarknessScale, 0);    // tick 41
    EXPECT_NEAR(must(stepper.advance(2)).lightmap.DarknessScale, 0.45, 1e-6); // tick 81
    EXPECT_NEAR(must(stepper.advance(107.0 / 20)).fog.FogEnvironmentalEnd, 192 - 177 * 12.0 / 22, 1e-3);
    EXPECT_EQ(must(stepper.advance(1)).fog.FogEnvironmentalEnd, 1024);
}

TEST(Stepper, BossesSprintingAndEffectsMoveAtTheirRates) {
    EnvironmentStepper stepper({.blindness_ticks = 30, .night_vision_ticks = endless_effect});
    stepper.targets = {.fov_multiplier = 1.4F, .boss_darkens = true};
    EXPECT_NEAR(play(stepper, 0.1).lightmap.DarkenWorldFactor, 0.1, 1e-6);
    EXPECT_NEAR(stepper.state.fov_multiplier, 1.3, 1e-6);
    EXPECT_EQ(stepper.state.blindness_ticks, 28);
    stepper.targets = {.fov_multiplier = 9};
    const EnvironmentFrame later = play(stepper, 0.2);
    EXPECT_NEAR(later.lightmap.DarkenWorldFactor, 0.05, 1e-6);
    EXPECT_EQ(later.lightmap.NightVisionFactor, 1);
    EXPECT_EQ(stepper.state.fov_multiplier, 1.5F);
}

TEST(Stepper, FlickerHasTheVarianceOfItsRecurrence) {
    EnvironmentStepper stepper({});
    double sum_of_squares = 0;
    constexpr int ticks = 20000;
    for (int i = 0; i < ticks; ++i) {
        sum_of_squares += std::pow(must(stepper.advance(0.05)).lightmap.BlockFactor - 1.5, 2);
    }
    // A kick has the variance 0.01 * 1/6 * 1/3 * 1/3. About 1,000 of the samples are independent.
    const double variance = 0.81 / (1 - 0.81) * 0.01 / 54;
    EXPECT_NEAR(sum_of_squares / ticks, variance, 0.15 * variance);
}

TEST(Stepper, TheEndFlashesOnceAWindow) {
    EnvironmentStepper stepper({.dimension = "the_end", .game_time = 0});
    for (int window = 0; window < 5; ++window) {
        int lit_ticks = 0;
        double light = 0;
        for (int tick = 0; tick < 600; ++tick) {
            const float sky = must(stepper.advance(0.05)).lightmap.SkyFactor;
            lit_ticks += sky > 0 ? 1 : 0;
            light += sky;
        }
        EXPECT_TRUE(lit_ticks >= 99 && lit_ticks < 380) << lit_ticks;
        EXPECT_NEAR(light / (lit_ticks + 1), 2 / pi, 1e-3); // the mean of half a sine
    }
}

TEST(Stepper, ClassicWaterBlendsOverFiveSecondsFromTheColourShown) {
    EnvironmentStepper stepper({.rules = classic, .biome = "ocean", .camera_medium = water});
    EXPECT_EQ(play(stepper, 1).base_fog_color.r, 0x05);
    stepper.state.biome = "swamp";
    EXPECT_EQ(play(stepper, 2.5).base_fog_color.r, (0x05 + 0x23) / 2);
    stepper.state.biome = "cherry_grove";
    EXPECT_EQ(play(stepper, 2.5).base_fog_color.r, (0x14 + 0x5d) / 2);
    stepper.state.camera_medium = air;
    play(stepper, 0.1);
    stepper.state.camera_medium = water;
    EXPECT_EQ(must(stepper.advance(0)).base_fog_color.r, 0x5d);
}

TEST(Stepper, OneLongStepEqualsManyShortOnesAndThePureFunction) {
    const EnvironmentState start{
        .yaw_degrees = 90, .day_time = 10500, .day_time_advancing = true, .night_vision_ticks = 2100};
    EnvironmentStepper walked(start);
    EnvironmentStepper jumped(start);
    walked.targets.rain_level = jumped.targets.rain_level = 0.5F;
    const EnvironmentFrame expected = play(walked, 100.025, 40);
    for (const EnvironmentFrame& frame : {must(jumped.advance(100.025)), frame_of(walked.state)}) {
        EXPECT_TRUE(frame.attributes == expected.attributes);
        EXPECT_EQ(frame.fog.FogColor.x, expected.fog.FogColor.x);
        EXPECT_NEAR(frame.fog.FogEnvironmentalEnd, expected.fog.FogEnvironmentalEnd, 1e-3);
        EXPECT_FLOAT_EQ(frame.lightmap.BlockFactor, expected.lightmap.BlockFactor);
    }
    must(jumped.advance(1e9));
    EXPECT_EQ(jumped.state.game_time, 20'000'008'000);
}

TEST(Stepper, AnErrorMovesNothing) {
    EnvironmentStepper stepper({});
    EXPECT_EQ(stepper.advance(-1).error().field, "elapsed_s");
    stepper.targets.rain_level = 2;
    EXPECT_EQ(stepper.advance(1).error().field, "targets.rain_level");
    EXPECT_EQ(stepper.state.game_time, 6000);
}

} // namespace
} // namespace tarn::test
