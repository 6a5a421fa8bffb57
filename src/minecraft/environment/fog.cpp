// The Fog block: its colour, its six distances, and how much of it a point gets.
#include "minecraft/environment/arithmetic.hpp"
#include "minecraft/environment/layers.hpp"

namespace tarn::environment {
namespace {

constexpr float blindness_fade_ticks = 20;
constexpr float thick_fog_end = 96;

struct FogInputs {
    const EnvironmentState& state;
    const Place& place;
    const Instant& now;
    float rain_level;
    float thunder_level;
    bool classic;
    float render_distance;
    FogTrace trace;
};

bool is_opaque(CameraMedium medium) {
    return medium == CameraMedium::lava || medium == CameraMedium::powder_snow;
}

float blindness(const FogInputs& in) {
    const int ticks = in.state.blindness_ticks;
    if (ticks == 0) {
        return 0;
    }
    return in.classic || ticks == endless_effect ? 1
                                                 : saturate(static_cast<float>(ticks) / blindness_fade_ticks);
}

float darkness(const FogInputs& in) {
    if (!in.state.darkness_active) {
        return 0;
    }
    return in.classic ? 1 : in.now.darkness_blend;
}

Color8 tinted_by_sun(Color8 color, const FogInputs& in) {
    const EnvironmentAttributes& attributes = in.now.attributes;
    const auto eastward = static_cast<float>(-std::sin(in.state.yaw_degrees * radians_per_degree) *
                                             std::cos(in.state.pitch_degrees * radians_per_degree));
    const bool sun_in_west = table_sine(attributes.sun_angle * radians_per_degree) > 0;
    const float facing = sun_in_west ? -eastward : eastward;
    Color8 glow = attributes.sunrise_sunset_color;
    const float share = facing * unit_channel(glow.a);
    if (in.place.render_distance_chunks < 4 || share <= 0) {
        return color;
    }
    glow.a = color.a;
    color = blend(share, color, glow);
    in.trace.note("sun", unit_color(color), "{:.3g} of the glow in the {}", share,
                  sun_in_west ? "west" : "east");
    return color;
}

/// The shorter the view, the more of the sky's colour the fog takes.
Color8 mixed_with_sky(Color8 color, const FogInputs& in) {
    const float rain_dimming = 1 - in.rain_level / 2;
    const float thunder_dimming = 1 - in.thunder_level / 2;
    Color8 sky = scaled(in.now.attributes.sky_color, {rain_dimming, rain_dimming, 1 - 0.4F * in.rain_level});
    sky = scaled(sky, {thunder_dimming, thunder_dimming, thunder_dimming});
    const float chunks = std::min(in.now.attributes.sky_fog_end_distance / blocks_per_chunk,
                                  static_cast<float>(in.place.render_distance_chunks));
    const float share =
        1 - static_cast<float>(std::pow(double{blend(saturate(chunks / 32), 0.25F, 1)}, 0.25));
    color = blend(share, color, sky);
    in.trace.note("sky", unit_color(color), "{:.3g} of #{:02x}{:02x}{:02x}, for a view of {} chunks", share,
                  sky.r, sky.g, sky.b, chunks);
    return color;
}

Vec3 base_color(const FogInputs& in) {
    Vec3 color;
    switch (in.place.medium) {
    case CameraMedium::air:
        return unit_color(mixed_with_sky(tinted_by_sun(in.now.attributes.fog_color, in), in));
    case CameraMedium::water:
        color = unit_color(in.classic ? in.now.classic_water_color : in.now.attributes.water_fog_color);
        in.trace.note("water", color, "the biomes' water fog, blended over {}", in.classic ? "5 s" : "space");
        break;
    case CameraMedium::lava:
        color = in.classic ? Vec3{0.6F, 0.1F, 0} : unit_color(Color8::rgb(0x991900));
        in.trace.note("lava", color, "a fixed colour");
        break;
    case CameraMedium::powder_snow:
        color = in.classic ? Vec3{0.623F, 0.734F, 0.785F} : unit_color(Color8::rgb(0x9fbbcc));
        in.trace.note("powder snow", color, "a fixed colour");
        break;
    }
    return color;
}

float depth_darkening(const FogInputs& in) {
    if (!in.place.dimension->darkens_with_depth || (in.classic && in.state.flat_world)) {
        return 0;
    }
    const float onset = in.state.flat_world ? 1 : 32;
    const auto floor_y = static_cast<float>(in.place.dimension->min_y);
    return saturate((onset + floor_y - static_cast<float>(in.state.camera_position.y)) / onset);
}

Vec3 darkened(Vec3 color, const FogInputs& in) {
    const bool blind = in.state.blindness_ticks != 0;
    const float by_depth = depth_darkening(in);
    const float by_effect = blind ? blindness(in) : darkness(in);
    const float amount = std::max(by_depth, by_effect);
    if (amount == 0 || is_opaque(in.place.medium)) {
        return color;
    }
    color = scaled(color, (1 - amount) * (1 - amount));
    const char* effect = blind ? "blindness" : "darkness";
    in.trace.note(by_depth > by_effect ? "height" : effect, color, "times (1 - {:.3g}) squared", amount);
    return color;
}

Vec3 brightened(Vec3 color, const FogInputs& in) {
    const bool in_water = in.place.medium == CameraMedium::water;
    float amount = 0;
    if (in_water && !in.classic) {
        amount = water_vision(in.state, in.place);
    } else if (!in_water && !in.state.darkness_active) {
        amount = night_vision(in.state, in.now.partial_tick);
    }
    if (amount == 0 || color.x == 0 || color.y == 0 || color.z == 0) {
        return color;
    }
    color = blend(amount, color, scaled(color, 1 / brightest(color)));
    in.trace.note(in_water ? "water vision" : "night vision", color, "{:.3g} of the way to full brightness",
                  amount);
    return color;
}

Vec3 final_color(Vec3 base, const FogInputs& in) {
    Vec3 color = darkened(base, in);
    if (in.now.boss_darkening > 0) {
        color = darkened_by_boss(color, in.now.boss_darkening);
        in.trace.note("boss", color, "{:.3g} of the way to times (0.7, 0.6, 0.6)", in.now.boss_darkening);
    }
    return brightened(color, in);
}

struct Distances {
    float start, end, sky_end, clouds_end;
};

/// Fog that hides sky and clouds where it hides the land.
Distances enclosing(float start, float end) {
    return {start, end, end, end};
}

/// 24 m for 2.2 s, 58 m at 4.2 s and 96 m at 28.9 s, as a share of 96 m.
float classic_water_reach(int ticks) {
    const float seconds = static_cast<float>(ticks) / 20;
    return (24 + 34 * saturate((seconds - 2.2F) / 2) + 38 * saturate((seconds - 4.2F) / 24.7F)) / 96;
}

Distances open_air(const FogInputs& in) {
    const EnvironmentAttributes& attributes = in.now.attributes;
    const Dimension& dimension = *in.place.dimension;
    if (in.classic && (dimension.classic_thick_fog || in.state.boss_fog)) {
        return enclosing(0.05F * in.render_distance, std::max(in.render_distance / 2, thick_fog_end));
    }
    const float start = attributes.fog_start_distance + dimension.rain_fog_start_offset * in.now.rain_fog;
    const float end = std::max(std::min(thick_fog_end, attributes.fog_end_distance),
                               attributes.fog_end_distance + dimension.rain_fog_end_offset * in.now.rain_fog);
    if (in.state.boss_fog) {
        return enclosing(std::min(start, 10.0F), std::min(end, thick_fog_end));
    }
    const auto cloud_range = static_cast<float>(in.place.cloud_range_chunks * blocks_per_chunk);
    return {start, end, std::min(in.render_distance, attributes.sky_fog_end_distance),
            std::min(cloud_range, attributes.cloud_fog_end_distance)};
}

/// The first cause that applies decides.
Distances distances(const FogInputs& in) {
    const CameraMedium medium = in.place.medium;
    if (is_opaque(medium) && in.state.spectator) {
        return enclosing(-8, in.render_distance / 2);
    }
    if (medium == CameraMedium::lava) {
        return in.state.fire_resistance ? enclosing(0, 5) : enclosing(0.25F, 1);
    }
    if (medium == CameraMedium::powder_snow) {
        return enclosing(0, 2);
    }
    if (in.state.blindness_ticks != 0) {
        const float end = blend(blindness(in), in.render_distance, 5);
        return {end / 4, end, 0.8F * end, 0.8F * end};
    }
    if (in.state.darkness_active) {
        const float end = blend(darkness(in), in.render_distance, 15);
        return enclosing(0.75F * end, end);
    }
    if (medium == CameraMedium::water) {
        const float reach = in.classic ? classic_water_reach(in.state.water_vision_ticks)
                                       : std::max(0.25F, water_vision(in.state, in.place));
        return enclosing(in.now.attributes.water_fog_start_distance,
                         in.now.attributes.water_fog_end_distance * reach);
    }
    return open_air(in);
}

float ramp(float distance, float start, float end) {
    if (distance <= start) {
        return 0;
    }
    return distance >= end ? 1 : (distance - start) / (end - start);
}

/// IEC 61966-2-1.
float linear_from_srgb(float value) {
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

} // namespace

float settled_rain_fog(const EnvironmentState& state, const Place& place, float rain_level) {
    if (!place.dimension->has_weather) {
        return 0;
    }
    const float exposure = saturate(static_cast<float>(state.camera_sky_light - 8) / 7);
    const bool full = place.camera_biome->has_precipitation && state.rules == EnvironmentRules::game;
    return rain_level * exposure * (full ? 1 : 0.5F);
}

Color8 water_color_of(const Place& place, const Biome& biome) {
    return biome.water_fog_color.value_or(place.dimension->attributes.water_fog_color);
}

Color8 classic_water_blend(Color8 from, Color8 to, std::int64_t elapsed_ms) {
    return blend(saturate(static_cast<float>(elapsed_ms) / 5000), from, to);
}

void fill_fog(EnvironmentFrame& frame, const EnvironmentState& state, const Place& place, const Instant& now,
              FogTrace trace) {
    const bool classic = state.rules == EnvironmentRules::classic;
    const auto reach = static_cast<float>(place.render_distance_chunks * blocks_per_chunk);
    const FogInputs in{state, place, now, frame.rain_level, frame.thunder_level, classic, reach, trace};
    const Vec3 base = base_color(in);
    const Vec3 color = final_color(base, in);
    const Distances spherical = distances(in);
    frame.base_fog_color = nearest_color8(base);
    frame.fog = {.FogColor = {color.x, color.y, color.z, 1},
                 .FogEnvironmentalStart = spherical.start,
                 .FogEnvironmentalEnd = spherical.end,
                 .FogRenderDistanceStart = reach - std::clamp(reach / 10, 4.0F, 64.0F),
                 .FogRenderDistanceEnd = reach,
                 .FogSkyEnd = spherical.sky_end,
                 .FogCloudsEnd = spherical.clouds_end};
    if (classic) {
        frame.fog.FogRenderDistanceStart = 0.9F * reach;
        frame.fog.FogSkyEnd = reach;
        frame.fog.FogCloudsEnd = static_cast<float>(place.cloud_range_chunks * blocks_per_chunk);
    }
}

} // namespace tarn::environment

namespace tarn {

using namespace environment;

float fog_value(const Fog& fog, Vec3 position) {
    const float spherical = std::hypot(position.x, position.y, position.z);
    const float cylindrical = std::max(std::hypot(position.x, position.z), std::abs(position.y));
    return std::max(ramp(spherical, fog.FogEnvironmentalStart, fog.FogEnvironmentalEnd),
                    ramp(cylindrical, fog.FogRenderDistanceStart, fog.FogRenderDistanceEnd));
}

Fog linear_fog(Fog fog, float white) {
    for (float* channel : {&fog.FogColor.x, &fog.FogColor.y, &fog.FogColor.z}) {
        *channel = white * linear_from_srgb(*channel);
    }
    return fog;
}

Vec3 linear_color(Color8 color) {
    const Vec3 display = unit_color(color);
    return {linear_from_srgb(display.x), linear_from_srgb(display.y), linear_from_srgb(display.z)};
}

} // namespace tarn
