// The LightmapInfo block, and the light map that it describes.
#include "minecraft/environment/arithmetic.hpp"
#include "minecraft/environment/layers.hpp"

namespace tarn::environment {
namespace {

float darkness_pulse(const EnvironmentState& state) {
    constexpr int period_ticks = 80;
    // Reducing the age first keeps the phase exact for a player of any age.
    const auto tick = static_cast<double>((state.player_age_ticks - 1) % period_ticks);
    const float strength = 0.45F * state.darkness_blend * state.darkness_effect_scale;
    return state.darkness_effect_scale *
           std::max(0.0F, strength * table_cosine(2 * std::numbers::pi * tick / period_ticks));
}

float level_brightness(int level) {
    const float share = saturate(static_cast<float>(level) / 15);
    return share / (4 - 3 * share);
}

/// Keeps the light map off pure black and pure white.
Vec3 towards_gray(Vec3 color) {
    return blend(0.04F, color, {0.75F, 0.75F, 0.75F});
}

} // namespace

float water_vision(const EnvironmentState& state, const Place& place) {
    if (place.medium != CameraMedium::water) {
        return 0;
    }
    const auto ticks = static_cast<float>(state.water_vision_ticks);
    return 0.6F * saturate(ticks / 100) + 0.4F * saturate((ticks - 100) / 500);
}

float night_vision(const EnvironmentState& state, float partial_tick) {
    const int ticks = state.night_vision_ticks;
    if (ticks == 0) {
        return 0;
    }
    if (ticks == endless_effect || ticks > 200) {
        return 1;
    }
    return 0.7F + 0.3F * table_sine((static_cast<float>(ticks) - partial_tick) * pi_f * 0.2F);
}

LightmapInfo lightmap_info(const EnvironmentState& state, const Place& place,
                           const EnvironmentAttributes& attributes, float end_flash_intensity) {
    const bool classic = state.rules == EnvironmentRules::classic;
    const bool conduit_helps = state.conduit_power && state.night_vision_ticks == 0 && !classic;
    const float dimming = classic ? 0 : state.darkness_blend * state.darkness_effect_scale;
    return {.AmbientLightFactor = place.dimension->ambient_light,
            .SkyFactor = attributes.sky_light_factor + end_flash_intensity / (state.boss_fog ? 3.0F : 1.0F),
            .BlockFactor = 1.5F + state.block_flicker,
            .NightVisionFactor = conduit_helps ? water_vision(state, place) : night_vision(state, 1),
            .DarknessScale = darkness_pulse(state),
            .DarkenWorldFactor = state.boss_darkening,
            .BrightnessFactor = std::max(0.0F, state.gamma - dimming),
            .SkyLightColor = unit_color(attributes.sky_light_color),
            .AmbientColor = place.dimension->ambient_color};
}

} // namespace tarn::environment

namespace tarn {

using namespace environment;

LightmapTexel lightmap_texel(const LightmapInfo& info, int block_light, int sky_light) {
    const float block = level_brightness(block_light) * info.BlockFactor;
    const Vec3 sky = scaled(info.SkyLightColor, level_brightness(sky_light) * info.SkyFactor);
    const bool unlit_dimension = info.AmbientLightFactor == 0;

    Vec3 color{block, block * (0.36F * block + 0.64F), block * (0.6F * block * block + 0.4F)};
    color = blend(info.AmbientLightFactor, color, info.AmbientColor);
    color = towards_gray({color.x + sky.x, color.y + sky.y, color.z + sky.z});
    if (unlit_dimension) {
        color = darkened_by_boss(color, info.DarkenWorldFactor);
    }
    if (brightest(color) < 1) {
        color = blend(info.NightVisionFactor, color, scaled(color, 1 / brightest(color)));
    }
    const float lost = unlit_dimension ? info.DarknessScale : 0;
    color = {saturate(color.x - lost), saturate(color.y - lost), saturate(color.z - lost)};

    const float peak = brightest(color);
    if (peak > 0) {
        const float lifted = 1 - std::pow(1 - peak, 4.0F);
        color = blend(info.BrightnessFactor, color, scaled(color, lifted / peak));
    }
    return {towards_gray(color), peak == 0};
}

} // namespace tarn
