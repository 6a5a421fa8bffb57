// The wave function at one point or many, on the widest vectors that the CPU has.
#pragma once

#include "world/waves/wave_spot.hpp"

#include <array>
#include <string_view>

namespace tarn {

/// Each includes those before it.
enum class WaveAnswer : std::uint8_t { height, slope, velocity };

struct WaveMoment {
    const WaveBank& bank;
    double time_s = 0;
    WaveAnswer wanted = WaveAnswer::height;
};

inline WaveMoment wave_moment(const WorldState& world, double time_s, WaveAnswer wanted) {
    return {*world.blended_waves, time_s, wanted};
}

/// Points, by columns. Lanes past `count` hold no value, so that a single query need not clear 9 KB.
struct WaveBatch {
    static constexpr std::size_t capacity = 64;
    using Column = std::array<float, capacity>;

    void add(glm::dvec2 place, const WaveSpot& spot, double time_s);

    /// Repeats the last point up to lane `end`, so that a vector holds nothing but points.
    void pad(std::size_t end);

    alignas(64) Column x, z, depth_m, fetch_m, flow_x, flow_z, shore_m, swell_m, crossing_m, delay_s;
    alignas(64) Column amplitude, scale, lead_s, speed;
    /// As in WaveTrends.
    struct Trends {
        alignas(64) Column depth_m, fetch_m, flow_x, flow_z, shore_m, swell_m,
            crossing_m, delay_s, amplitude, scale;
    };
    std::array<Trends, 2> along; // x and z
    // What `solve_waves` fills, as in WavesAbove.
    alignas(64) Column height_m, slope_x, slope_z, velocity_x, velocity_z, rise_mps;
    std::array<glm::vec4, capacity> rapids; // height, slope and rise, which it adds to those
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

inline void WaveBatch::add(glm::dvec2 place, const WaveSpot& spot, double time_s) {
    const auto& [site, changes, added] = spot;
    rapids[count] = {added.height_m, added.slope, added.rise_mps};
    x[count] = within_period(place.x);
    z[count] = within_period(place.y);
    depth_m[count] = site.depth_m;
    fetch_m[count] = site.fetch_m;
    flow_x[count] = site.flow_mps.x;
    flow_z[count] = site.flow_mps.y;
    shore_m[count] = site.shore_m;
    swell_m[count] = site.swell_m;
    crossing_m[count] = site.crossing_m;
    delay_s[count] = site.delay_s;
    amplitude[count] = site.amplitude;
    scale[count] = site.scale;
    speed[count] = site.speed;
    lead_s[count] = site.speed == 1
                        ? 0
                        : static_cast<float>(glm::mod((site.speed - 1.0) * time_s, double{wave_period_s}));
    const auto set = [&](Column Trends::* column, glm::vec2 gradient) {
        (along[0].*column)[count] = gradient.x;
        (along[1].*column)[count] = gradient.y;
    };
    set(&Trends::depth_m, changes.depth_m);
    set(&Trends::fetch_m, changes.fetch_m);
    set(&Trends::flow_x, changes.flow_x);
    set(&Trends::flow_z, changes.flow_z);
    set(&Trends::shore_m, {site.offshore.x, site.offshore.y});
    set(&Trends::swell_m, changes.swell_m);
    set(&Trends::crossing_m, changes.crossing_m);
    set(&Trends::delay_s, changes.delay_s);
    set(&Trends::amplitude, changes.amplitude);
    set(&Trends::scale, changes.scale);
    ++count;
}

inline void WaveBatch::pad(std::size_t end) {
    for (std::size_t lane = count; lane < end; ++lane) {
        const auto repeat = [&](auto&... columns) { ((columns[lane] = columns[count - 1]), ...); };
        repeat(x, z, depth_m, fetch_m, flow_x, flow_z, shore_m, swell_m, crossing_m, delay_s);
        repeat(amplitude, scale, lead_s, speed);
        for (Trends& trends : along) {
            repeat(trends.depth_m, trends.fetch_m, trends.flow_x, trends.flow_z, trends.shore_m,
                   trends.swell_m, trends.crossing_m, trends.delay_s, trends.amplitude, trends.scale);
        }
    }
}

/// What the moment asks for, of the displaced surface straight above each point.
void solve_waves(const WaveMoment& moment, WaveBatch& batch);

/// For benchmarks and tests: the instruction sets that can run here, best first, and a switch between them.
std::vector<std::string_view> vector_targets();
void use_vector_target(std::string_view name);

} // namespace tarn
