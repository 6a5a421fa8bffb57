// The wave function at one point or many, on the widest vectors that the CPU has.
#pragma once

#include "world/queries/cursor.hpp"

#include <tarn/wave_inputs.hpp>

#include <array>
#include <string_view>

namespace tarn {

/// Each includes those before it.
enum class WaveAnswer : std::uint8_t { height, slope, velocity };

struct WaveMoment {
    const WaveBank& bank;
    std::span<const WaterType> waters;
    double time_s = 0;
    WaveAnswer wanted = WaveAnswer::height;
};

inline WaveMoment wave_moment(const WorldState& world, double time_s, WaveAnswer wanted) {
    return {*world.blended_waves, *world.waters, time_s, wanted};
}

/// What the waves need to know of a place. Its slope is left at 0.
inline WaveSite wave_site(const FieldSample& field, std::span<const WaterType> waters, double time_s) {
    static constexpr WaterLook dry{};
    const Texel& texel = field.texel;
    const WaterLook& still = field.wet() ? waters[texel.water].look : dry;
    const WaterLook& river = field.wet() ? waters[texel.river_water].look : dry;
    const float speed = (field.river_share > 0.5F ? river : still).speed;
    const double stepped = speed == 1 ? 1 : stepped_speed(speed);
    const double lead_s = speed == 1 ? 0 : glm::mod((stepped - 1) * time_s, double{wave_period_s});
    return {.level_m = texel.level_m,
            .depth_m = field.wet() ? field.depth_m() : 0,
            .flow_mps = {texel.flow_x_mps, texel.flow_z_mps},
            .offshore = {field.offshore.x, field.offshore.y},
            .shore_m = texel.shore_m,
            .fetch_m = texel.fetch_m,
            .amplitude =
                field.wave_gain * (still.amplitude + field.river_share * (river.amplitude - still.amplitude)),
            .scale = still.scale + field.river_share * (river.scale - still.scale),
            .speed = static_cast<float>(stepped),
            .lead_s = static_cast<float>(lead_s),
            .river_share = field.river_share,
            .speed_gap = river.speed - still.speed};
}

/// How a place's values change, a metre along x and along z.
struct WaveTrends {
    glm::vec2 depth_m{}, fetch_m{}, flow_x{}, flow_z{}, river_share{}, amplitude{}, scale{};
};

/// Of the place where the cursor is.
inline WaveTrends wave_trends(const FieldCursor& cursor, const FieldSample& field,
                              std::span<const WaterType> waters) {
    const glm::vec2 level_slope = cursor.is_level() ? glm::vec2() : cursor.gradient(&Texel::level_m);
    WaveTrends trends{.depth_m = level_slope - cursor.gradient(&Texel::bed_m),
                      .fetch_m = cursor.gradient(&Texel::fetch_m)};
    if (field.texel.flow_x_mps != 0 || field.texel.flow_z_mps != 0) {
        trends.flow_x = cursor.gradient(&Texel::flow_x_mps);
        trends.flow_z = cursor.gradient(&Texel::flow_z_mps);
    }
    if (field.river_share > 0) {
        const WaterLook& still = waters[field.texel.water].look;
        const WaterLook& river = waters[field.texel.river_water].look;
        trends.river_share = cursor.gradient(&Texel::river_share) / 255.0F;
        trends.amplitude = trends.river_share * (river.amplitude - still.amplitude);
        trends.scale = trends.river_share * (river.scale - still.scale);
    }
    if (field.wave_gain != 1) {
        const float own = glm::mix(waters[field.texel.water].look.amplitude,
                                   waters[field.texel.river_water].look.amplitude, field.river_share);
        trends.amplitude = field.wave_gain * trends.amplitude +
                           cursor.gradient(&Texel::wave_gain) * (own / Texel::wave_gain_steps);
    }
    return trends;
}

/// Points, by columns. Lanes past `count` hold no value, so that a single query need not clear 9 KB.
struct WaveBatch {
    static constexpr std::size_t capacity = 64;
    using Column = std::array<float, capacity>;

    /// Without trends the height is the same, and the slope is that of water which is alike all round.
    void add(glm::dvec2 place, const WaveSite& site, const WaveTrends& changes = {});

    /// Repeats the last point up to lane `end`, so that a vector holds nothing but points.
    void pad(std::size_t end);

    alignas(64) Column x, z, depth_m, fetch_m, flow_x, flow_z, shore_m, offshore_x, offshore_z;
    alignas(64) Column amplitude, scale, lead_s, speed, river_share, speed_gap;
    /// As in WaveTrends.
    struct Trends {
        alignas(64) Column depth_m, fetch_m, flow_x, flow_z, river_share, amplitude, scale;
    };
    std::array<Trends, 2> along; // x and z
    // What `solve_waves` fills, as in WavesAbove.
    alignas(64) Column height_m, slope_x, slope_z, velocity_x, velocity_z, rise_mps;
    std::size_t count = 0;
};

/// A coordinate less the nearest whole number of periods. It spares a call of the C library's floor.
inline float within_period(double coordinate_m) {
    constexpr double no_fraction = 0x1.8p52;
    const double periods = coordinate_m / wave_period_m + 0.5;
    const double nearest = (periods + no_fraction) - no_fraction;
    return static_cast<float>(coordinate_m -
                              (nearest - static_cast<double>(nearest > periods)) * wave_period_m);
}

inline void WaveBatch::add(glm::dvec2 place, const WaveSite& site, const WaveTrends& changes) {
    x[count] = within_period(place.x);
    z[count] = within_period(place.y);
    depth_m[count] = site.depth_m;
    fetch_m[count] = site.fetch_m;
    flow_x[count] = site.flow_mps.x;
    flow_z[count] = site.flow_mps.y;
    shore_m[count] = site.shore_m;
    offshore_x[count] = site.offshore.x;
    offshore_z[count] = site.offshore.y;
    amplitude[count] = site.amplitude;
    scale[count] = site.scale;
    speed[count] = site.speed;
    lead_s[count] = site.lead_s;
    river_share[count] = site.river_share;
    speed_gap[count] = site.speed_gap;
    const auto set = [&](Column Trends::* column, glm::vec2 gradient) {
        (along[0].*column)[count] = gradient.x;
        (along[1].*column)[count] = gradient.y;
    };
    set(&Trends::depth_m, changes.depth_m);
    set(&Trends::fetch_m, changes.fetch_m);
    set(&Trends::flow_x, changes.flow_x);
    set(&Trends::flow_z, changes.flow_z);
    set(&Trends::river_share, changes.river_share);
    set(&Trends::amplitude, changes.amplitude);
    set(&Trends::scale, changes.scale);
    ++count;
}

inline void WaveBatch::pad(std::size_t end) {
    for (std::size_t lane = count; lane < end; ++lane) {
        const auto repeat = [&](auto&... columns) { ((columns[lane] = columns[count - 1]), ...); };
        repeat(x, z, depth_m, fetch_m, flow_x, flow_z, shore_m, offshore_x, offshore_z);
        repeat(amplitude, scale, lead_s, speed, river_share, speed_gap);
        for (Trends& trends : along) {
            repeat(trends.depth_m, trends.fetch_m, trends.flow_x, trends.flow_z, trends.river_share,
                   trends.amplitude, trends.scale);
        }
    }
}

/// What the moment asks for, of the displaced surface straight above each point.
void solve_waves(const WaveMoment& moment, WaveBatch& batch);

/// For benchmarks and tests: the instruction sets that can run here, best first, and a switch between them.
std::vector<std::string_view> vector_targets();
void use_vector_target(std::string_view name);

} // namespace tarn
