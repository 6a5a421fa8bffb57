// The wave function over a batch of points, on the widest vectors that the CPU has.
#pragma once

#include "world/queries/cursor.hpp"

#include <tarn/wave_inputs.hpp>

#include <array>
#include <string_view>

namespace tarn {

/// Each includes those before it.
enum class WaveAnswer : std::uint8_t { height, slope, velocity };

struct WaveMoment {
    WaveTable table; // with its origin at 0
    std::span<const WaterType> waters;
    double time_s = 0;
    WaveAnswer wanted = WaveAnswer::height;
};

inline WaveMoment wave_moment(const WorldState& world, double time_s, WaveAnswer wanted) {
    return {waves_at(world, time_s, {0, 0}, surface_wave_count), *world.waters, time_s, wanted};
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
            .amplitude = still.amplitude + field.river_share * (river.amplitude - still.amplitude),
            .scale = still.scale + field.river_share * (river.scale - still.scale),
            .speed = static_cast<float>(stepped),
            .lead_s = static_cast<float>(lead_s),
            .river_share = field.river_share,
            .speed_gap = river.speed - still.speed};
}

struct WaveBatch {
    static constexpr std::size_t capacity = 64;
    using Column = std::array<float, capacity>;

    void add(const WaveMoment& moment, glm::dvec2 place, const FieldSample& field);
    /// For the place last added, where the cursor is. Without it the height is the same, and the slope is
    /// that of water which is alike all round.
    void add_trends(const WaveMoment& moment, const FieldCursor& cursor, const FieldSample& field);

    void clear() {
        count = 0;
        trends = {};
    }

    alignas(64) Column x{}, z{}, depth_m{}, fetch_m{}, flow_x{}, flow_z{}, shore_m{}, offshore_x{},
        offshore_z{};
    alignas(64) Column amplitude{}, scale{}, lead_s{}, speed{}, river_share{}, speed_gap{};
    /// Of a value, a metre along x and along z.
    struct Gradient {
        alignas(64) std::array<Column, 2> along{};

        void set(std::size_t lane, glm::vec2 gradient) {
            along[0][lane] = gradient.x;
            along[1][lane] = gradient.y;
        }
    };
    struct {
        Gradient depth_m, fetch_m, flow_x, flow_z, river_share, amplitude, scale;
    } trends{};
    // What `solve_waves` fills, as in WavesAbove.
    alignas(64) Column height_m{}, slope_x{}, slope_z{}, velocity_x{}, velocity_z{}, rise_mps{};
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

inline void WaveBatch::add(const WaveMoment& moment, glm::dvec2 place, const FieldSample& field) {
    x[count] = within_period(place.x);
    z[count] = within_period(place.y);
    const WaveSite site = wave_site(field, moment.waters, moment.time_s);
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
    ++count;
}

inline void WaveBatch::add_trends(const WaveMoment& moment, const FieldCursor& cursor,
                                  const FieldSample& field) {
    const std::size_t lane = count - 1;
    const glm::vec2 level_slope = cursor.is_level() ? glm::vec2() : cursor.gradient(&Texel::level_m);
    trends.depth_m.set(lane, level_slope - cursor.gradient(&Texel::bed_m));
    trends.fetch_m.set(lane, cursor.gradient(&Texel::fetch_m));
    if (field.texel.flow_x_mps != 0 || field.texel.flow_z_mps != 0) {
        trends.flow_x.set(lane, cursor.gradient(&Texel::flow_x_mps));
        trends.flow_z.set(lane, cursor.gradient(&Texel::flow_z_mps));
    }
    if (field.river_share > 0) {
        const WaterLook& still = moment.waters[field.texel.water].look;
        const WaterLook& river = moment.waters[field.texel.river_water].look;
        const glm::vec2 more_river = cursor.gradient(&Texel::river_share) / 255.0F;
        trends.river_share.set(lane, more_river);
        trends.amplitude.set(lane, more_river * (river.amplitude - still.amplitude));
        trends.scale.set(lane, more_river * (river.scale - still.scale));
    }
}

/// What the moment asks for, of the displaced surface straight above each point.
void solve_waves(const WaveMoment& moment, WaveBatch& batch);

/// For benchmarks and tests: the instruction sets that can run here, best first, and a switch between them.
std::vector<std::string_view> vector_targets();
void use_vector_target(std::string_view name);

} // namespace tarn
