#include "stage/light/daylight.hpp"

#include "core/try.hpp"

#include <tarn/environment_stepper.hpp>

#include <glm/gtc/color_space.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace tarn::stage {
namespace {

constexpr auto pi_f = static_cast<float>(pi);
constexpr float sun_lux = 128000;      // in space
constexpr float daytime_level = 0.66F; // what `light_level` gives on a clear day
// About 1 lux, which is three full moons, and blue as the eye sees it at night.
constexpr glm::vec3 moonlight{5.2e-6F, 8e-6F, 10.5e-6F};
const float game_white = 1 / base_exposure; // so that the game's colours reach the picture unchanged

float luminance(glm::vec3 light) {
    return glm::dot(light, {0.2126F, 0.7152F, 0.0722F});
}

glm::vec3 linear(Color8 color) {
    return to_glm(linear_color(color));
}

glm::vec3 color_of(const Fog& fog) {
    return {fog.FogColor.x, fog.FogColor.y, fog.FogColor.z};
}

/// What the light map gives under the open sky, in linear light.
glm::vec3 open_air_light(const LightmapInfo& info) {
    return glm::convertSRGBToLinear(to_glm(lightmap_texel(info, 0, 15).color));
}

/// A sky, and the body that casts its shadows.
struct SkyAndSun {
    Sky sky;
    glm::vec3 direction{};
    bool moon = false;
};

void scale(Sky& sky, glm::vec3 factor) {
    for (glm::vec3& radiance : sky.table) {
        radiance *= factor;
    }
    for (glm::vec3* light : {&sky.sun_irradiance, &sky.cloud_sun_irradiance, &sky.irradiance, &sky.haze}) {
        *light *= factor;
    }
}

SkyAndSun clear_lighting(glm::vec3 sun, float altitude_m) {
    if (sun.y > -0.04F) { // until then it still lights the clouds
        return {compute_sky(sun.y, altitude_m), sun};
    }
    Sky sky = compute_sky(-sun.y, altitude_m);
    scale(sky, moonlight);
    // To the eye a moonlit sky is darker than the land under it.
    for (glm::vec3& radiance : sky.table) {
        radiance *= 0.35F;
    }
    sky.haze *= 0.35F;
    sky.cloud_sun_irradiance *= 0.35F;
    const Sky twilight = compute_sky(sun.y, altitude_m, Facing::away);
    std::ranges::transform(sky.table, twilight.table, sky.table.begin(), std::plus{});
    sky.irradiance += twilight.irradiance;
    sky.haze += twilight.haze;
    return {sky, -sun, true};
}

float overcast_share(const EnvironmentFrame& frame) {
    return glm::smoothstep(0.0F, 0.7F, frame.rain_level);
}

/// Blends towards the CIE's overcast sky, which is three times as bright overhead as at the horizon.
void cloud_over(SkyAndSun& lighting, const EnvironmentFrame& frame) {
    Sky& sky = lighting.sky;
    const float share = overcast_share(frame);
    const float clear = luminance(sky.irradiance + sky.sun_irradiance * std::max(lighting.direction.y, 0.0F));
    const glm::vec3 irradiance =
        glm::vec3(0.92F, 1, 1.14F) * (0.3F * clear * (1 - 0.7F * frame.thunder_level));
    const auto radiance = [&](float height) { return irradiance * (3 * (1 + 2 * height) / (7 * pi_f)); };
    for (int row = 0; row < Sky::rows; ++row) {
        const float root = static_cast<float>(row) / (Sky::rows - 1);
        for (int column = 0; column < Sky::columns; ++column) {
            glm::vec3& light = sky.table[row * Sky::columns + column];
            light = glm::mix(light, radiance(root * root), share);
        }
    }
    sky.irradiance = glm::mix(sky.irradiance, irradiance, share);
    sky.haze = glm::mix(sky.haze, radiance(0.1F), share);
    sky.sun_irradiance *= (1 - share) * (1 - share);
    sky.cloud_sun_irradiance *= (1 - share) * (1 - share);
}

glm::vec3 sun_of(const Shot& shot, const EnvironmentFrame& frame) {
    const glm::vec3 chosen = to_glm(shot.sun_direction);
    return glm::normalize(chosen == glm::vec3(0) ? to_glm(frame.sun_direction) : chosen);
}

SkyAndSun lighting_of(const Shot& shot, const EnvironmentFrame& frame, float altitude_m) {
    if (const auto& image = setting_of(shot).sky) {
        return {{{}, image->sun_irradiance, {}, image->irradiance, image->haze}, image->sun_direction};
    }
    SkyAndSun lighting = clear_lighting(sun_of(shot, frame), altitude_m);
    cloud_over(lighting, frame);
    return lighting;
}

/// What a light meter would read. A low sun counts for the slopes that face it, and the sky counts twice
/// and more, since it is in the picture.
float light_level(const SkyAndSun& lighting) {
    const Sky& sky = lighting.sky;
    return std::max(
        luminance(2.2F * sky.irradiance + sky.sun_irradiance * std::max(lighting.direction.y, 0.2F)), 1e-12F);
}

/// The exposure opens most of the way for the scene's own hour, so that dusk and night still look dark. The
/// unit of an image is unknown, so it is exposed as day.
float gain_for(const SkyAndSun& at_start, const SkyAndSun& now, bool from_image) {
    const float shortfall = daytime_level / light_level(at_start);
    const float gain = from_image ? shortfall : std::pow(std::max(shortfall, 1.0F), 0.85F);
    return std::min(gain, 100 / light_level(now)); // a night that runs on into day stays within half floats
}

/// How night vision, darkness and a boss change the light.
glm::vec3 effects_tint(const LightmapInfo& info) {
    LightmapInfo plain = info;
    plain.NightVisionFactor = plain.DarknessScale = plain.DarkenWorldFactor = 0;
    return open_air_light(info) / open_air_light(plain);
}

/// The clear open world at the same hour and in the same weather.
EnvironmentState plain_state(const EnvironmentState& state) {
    EnvironmentState plain = open_world_state();
    aim_camera(plain, state.camera_position, {});
    plain.rules = state.rules;
    plain.yaw_degrees = state.yaw_degrees;
    plain.pitch_degrees = state.pitch_degrees;
    plain.day_time = state.day_time;
    plain.day_time_advancing = state.day_time_advancing;
    plain.partial_tick = state.partial_tick;
    plain.tick_rate = state.tick_rate;
    plain.ticks_frozen = state.ticks_frozen;
    plain.rain_level = state.rain_level;
    plain.thunder_level = state.thunder_level;
    plain.night_vision_ticks = state.night_vision_ticks;
    return plain;
}

glm::vec3 departure(glm::vec3 color, glm::vec3 plain) {
    return glm::min((color + 1e-5F) / (plain + 1e-5F), 4.0F);
}

/// The frames that a picture draws on.
struct Frames {
    EnvironmentFrame start;  // in air, at time 0
    EnvironmentFrame air;    // at the shot's time, as are the rest
    EnvironmentFrame camera; // in the camera's medium
    EnvironmentFrame plain;
    bool in_air = true;
};

Result<Frames> step_frames(const Shot& shot, bool submerged) {
    const Environment& environment = setting_of(shot).environment;
    const double elapsed_s = std::clamp(shot.time_s, 0.0, 1e9);
    EnvironmentState state = environment.state;
    aim_camera(state, shot.camera.position, shot.camera.look_at);
    const CameraMedium dry =
        state.camera_medium == CameraMedium::water ? CameraMedium::air : state.camera_medium;
    Frames frames;
    state.camera_medium = CameraMedium::air;
    TARN_ASSIGN(frames.start, compute_frame(state, environment.presets));
    TARN_ASSIGN(frames.air, EnvironmentStepper(state, environment.presets).advance(elapsed_s));
    TARN_ASSIGN(frames.plain, EnvironmentStepper(plain_state(state)).advance(elapsed_s));
    state.camera_medium = submerged ? CameraMedium::water : dry;
    frames.in_air =
        state.camera_medium == CameraMedium::air || (submerged && frames.air.water_has_own_optics);
    TARN_ASSIGN(frames.camera, EnvironmentStepper(state, environment.presets).advance(elapsed_s));
    return frames;
}

/// Lights the frame by the atmosphere or by the scene's image. Presets and effects tint it by as much as they
/// depart from the open world's own colours.
void light_physically(Daylight& daylight, const Shot& shot, const Frames& frames, float altitude_m) {
    const bool from_image = setting_of(shot).sky.has_value();
    const EnvironmentFrame& frame = frames.air;
    SkyAndSun lighting = lighting_of(shot, frame, altitude_m);
    const float gain = gain_for(lighting_of(shot, frames.start, altitude_m), lighting, from_image);
    const glm::vec3 factor = gain * effects_tint(frame.lightmap);
    const glm::vec3 sky_tint =
        departure(linear(frame.attributes.sky_color), linear(frames.plain.attributes.sky_color));
    Sky& sky = lighting.sky;
    scale(sky, factor);
    for (glm::vec3& radiance : sky.table) {
        radiance *= sky_tint;
    }
    const float darkness = 1 - glm::smoothstep(2e-5F, 4e-4F, light_level(lighting) / luminance(factor));
    daylight.ambience = {.sun_direction = lighting.direction,
                         .moon = lighting.moon ? 1.0F : 0.0F,
                         .sun_irradiance = sky.sun_irradiance,
                         .overcast = overcast_share(frame),
                         .sky_irradiance = sky.irradiance * sky_tint,
                         .stars =
                             2 * frame.attributes.star_brightness * darkness * (1 - overcast_share(frame)),
                         .cloud_sun_irradiance = sky.cloud_sun_irradiance,
                         .sky_color = factor,
                         .sky_kind = from_image ? sky_from_image : sky_from_air};
    daylight.sky_table = std::move(sky.table);
    daylight.per_lux = (from_image ? 1 : gain) / sun_lux;
    if (frame.water_has_own_optics) {
        const glm::vec3 haze =
            sky.haze * departure(color_of(linear_fog(frame.fog)), color_of(linear_fog(frames.plain.fog)));
        // Thin haze stops short of 1, so that the sea keeps a horizon.
        const float share = 1 - 0.15F * glm::smoothstep(4000.0F, 30000.0F, frame.fog.FogEnvironmentalEnd);
        daylight.air_fog.FogColor = {haze.r, haze.g, haze.b, share};
    }
}

/// The ground takes the light map. The water gets a sun and a sky that add up to about the same.
void light_as_the_game(Daylight& daylight, const Shot& shot, const EnvironmentFrame& frame) {
    const EnvironmentAttributes& attributes = frame.attributes;
    const glm::vec3 sun = sun_of(shot, frame);
    const bool overworld = frame.skybox == Skybox::overworld;
    const glm::vec3 light = open_air_light(frame.lightmap) * game_irradiance;
    const float direct =
        overworld ? 0.6F * glm::smoothstep(0.0F, 0.2F, std::abs(sun.y)) * (1 - frame.rain_level) : 0;
    const auto with_alpha = [](Color8 color) {
        return glm::vec4(linear(color) * game_white, static_cast<float>(color.a) / 255);
    };
    daylight.ambience = {.sun_direction = sun.y < 0 ? -sun : sun,
                         .moon = sun.y < 0 ? 1.0F : 0.0F,
                         .sun_irradiance = light * direct,
                         .overcast = frame.rain_level,
                         .sky_irradiance = light * (1 - direct),
                         .stars = 2 * attributes.star_brightness * (1 - frame.rain_level),
                         .sky_color = linear(attributes.sky_color) * game_white,
                         .sky_kind = overworld ? sky_of_the_game : sky_of_fog,
                         .glow = with_alpha(attributes.sunrise_sunset_color),
                         .cloud_color = with_alpha(attributes.cloud_color),
                         .cloud_height_m = attributes.cloud_height,
                         .direct_share = direct};
    daylight.lightmap = frame.lightmap;
    daylight.per_lux = 0.02F * game_white; // a lamp of 100 cd shines on water about as far as a torch
}

auto values_of(const Fog& fog) {
    return std::array{fog.FogColor.x,
                      fog.FogColor.y,
                      fog.FogColor.z,
                      fog.FogColor.w,
                      fog.FogEnvironmentalStart,
                      fog.FogEnvironmentalEnd,
                      fog.FogRenderDistanceStart,
                      fog.FogRenderDistanceEnd,
                      fog.FogSkyEnd,
                      fog.FogCloudsEnd};
}

auto values_of(const LightmapInfo& info) {
    return std::tuple{
        info.AmbientLightFactor,  info.SkyFactor,         info.BlockFactor,      info.NightVisionFactor,
        info.DarknessScale,       info.DarkenWorldFactor, info.BrightnessFactor, to_glm(info.SkyLightColor),
        to_glm(info.AmbientColor)};
}

} // namespace

bool Daylight::looks_like(const Daylight& other) const {
    return ambience == other.ambience && values_of(fog) == values_of(other.fog) &&
           values_of(air_fog) == values_of(other.air_fog) &&
           values_of(lightmap) == values_of(other.lightmap) && per_lux == other.per_lux &&
           fov_scale == other.fov_scale;
}

const Setting& setting_of(const Shot& shot) {
    static const Setting clear_afternoon;
    return shot.setting ? *shot.setting : clear_afternoon;
}

Result<Daylight> find_daylight(const Shot& shot, float altitude_m, bool submerged) {
    TARN_ASSIGN(const Frames frames, step_frames(shot, submerged));
    Daylight daylight{.air_fog = linear_fog(frames.air.fog, game_white),
                      .globals = frames.camera.globals,
                      .fov_scale = frames.camera.medium_fov_scale,
                      .rain = submerged ? 0 : frames.air.rain_level,
                      .water_has_own_optics = frames.air.water_has_own_optics};
    if (daylight.water_has_own_optics || setting_of(shot).sky) {
        light_physically(daylight, shot, frames, altitude_m);
    } else {
        light_as_the_game(daylight, shot, frames.air);
    }
    daylight.ambience.wetness = frames.air.rain_level;
    daylight.air_fog.FogColor.w *= shot.haze;
    daylight.fog = frames.in_air ? daylight.air_fog : linear_fog(frames.camera.fog, game_white);
    return daylight;
}

} // namespace tarn::stage
