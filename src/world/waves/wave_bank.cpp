#include "world/waves/wave_bank.hpp"

#include "core/noise.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

constexpr double shortest_surface_wave_m = 0.35;
constexpr double shortest_ripple_m = 0.03;
constexpr double longest_current_wave_m = 4.5;
constexpr double developed_fetch = 17'000; // g F / U², where JONSWAP meets Pierson and Moskowitz's height
constexpr double surface_tension_m3ps2 = 7.4e-5; // over density

/// The nearest frequency in space that repeats over wave_period_m.
glm::dvec2 periodic(double length_m, double angle) {
    return glm::round(glm::dvec2(std::cos(angle), std::sin(angle)) * (wave_period_m / length_m)) /
           double{wave_period_m};
}

/// Deep water's dispersion, with surface tension.
double hertz_of(double length_m) {
    const double k = 2 * pi / length_m;
    return std::sqrt(gravity_mps2 * k + surface_tension_m3ps2 * k * k * k) / (2 * pi);
}

/// The nearest frequency that repeats over wave_period_s.
float periodic(double hertz) {
    return static_cast<float>(std::round(hertz * wave_period_s) / wave_period_s);
}

WaveTable table_of(const Wind& wind, double longest_fetch_m, std::span<const WaterType> waters,
                   float highest_gain) {
    WaveTable table{};
    const double speed = std::max(wind.speed_mps, 0.01);
    const double developed_m = developed_fetch * speed * speed / gravity_mps2;
    const double peak_rate = 22 * std::cbrt(gravity_mps2 * gravity_mps2 / speed); // rad/s, at a fetch of 1 m
    const double length_at_1m = 2 * pi * gravity_mps2 / (peak_rate * peak_rate);
    const double phillips_at_1m = 0.076 * std::pow(speed * speed / gravity_mps2, 0.22);
    const double fetch_m = std::min(longest_fetch_m, developed_m);
    const double peak_m = length_at_1m * std::pow(fetch_m, 2.0 / 3);
    // JONSWAP's variance is 0.305 α / k². Five standard deviations are passed once in two million samples.
    const double deviation_m =
        std::sqrt(0.305 * phillips_at_1m * std::pow(fetch_m, -0.22)) * peak_m / (2 * pi);
    table.peak_length_at_1m = static_cast<float>(length_at_1m);
    table.phillips_at_1m = static_cast<float>(phillips_at_1m);
    table.developed_fetch_m = static_cast<float>(developed_m);
    table.wind_mps = static_cast<float>(wind.speed_mps);
    table.surf_hertz = waves_a_set * periodic(hertz_of(std::max(2.2 * peak_m, 4.0)) / waves_a_set);
    table.surf_strength = 1;
    // Waves from earlier gusts and from the far shore keep a sheltered lake undulating by a few millimetres.
    table.lingering = static_cast<float>(std::min(0.07 * std::sqrt(wind.speed_mps), 0.13));
    double scale = 1;
    double growth = 1;
    for (const WaterType& water : waters) {
        scale = std::max<double>(scale, water.look.scale);
        growth = std::max(growth, double{water.look.amplitude} * water.look.scale);
    }
    table.bound_m = static_cast<float>(highest_gain * growth * std::max(5 * deviation_m, 0.17));

    // Each e-fold of length holds a slope variance of α / 2. Ripples make up the rest of Cox and Munk's.
    const double per_fold = std::min(phillips_at_1m * std::pow(fetch_m, -0.22), 0.018) / 2;
    const double in_waves = per_fold * std::max(std::log(peak_m / shortest_surface_wave_m) + 0.3, 0.0);
    const double in_ripples = per_fold * std::log(shortest_surface_wave_m / shortest_ripple_m);
    table.ripple_gain =
        static_cast<float>(std::sqrt(std::max((0.003 + 0.00512 * speed - in_waves) / in_ripples, 0.1)));

    const double longest_m =
        std::min(scale * std::max(2 * peak_m, longest_current_wave_m), wave_period_m / 4.0);
    const double downwind = glm::radians(wind.from_deg + 90); // from +x towards +z
    for (int index = 0; index < wave_count; ++index) {
        const bool ripple = index >= surface_wave_count;
        const double top_m = ripple ? shortest_surface_wave_m : longest_m;
        const double step = ripple ? std::log(top_m / shortest_ripple_m) / (wave_count - surface_wave_count)
                                   : std::log(top_m / shortest_surface_wave_m) / surface_wave_count;
        const double length_m = top_m * std::exp(-step * (index % surface_wave_count + 0.5));
        // Golden-ratio steps spread neighbours evenly. Waves shorter than the peak fan out wider.
        const double side = 2 * turns(0.5 + index * 0.6180339887) - 1;
        const double fan = std::clamp(0.75 + 0.2 * std::log2(peak_m / length_m), 0.7, 1.5);
        const double angle = downwind + fan * side * (0.6 + 0.4 * side * side);
        const glm::dvec2 cycles = periodic(length_m, angle);
        const glm::dvec2 bend = periodic(length_m * (6.5 + 6 * hash_unit(1, index)),
                                         angle + pi / 2 + 1.6 * (hash_unit(2, index) - 0.5));
        const double exact_m = 1 / glm::length(cycles);
        table.waves[index] = {
            .cycles_x = static_cast<float>(cycles.x),
            .cycles_z = static_cast<float>(cycles.y),
            .phase = turns(hash_unit(3, index)),
            .length_m = static_cast<float>(exact_m),
            .bend_x = static_cast<float>(bend.x),
            .bend_z = static_cast<float>(bend.y),
            .bend_phase = turns(hash_unit(4, index)),
            .unit_height_m = static_cast<float>(std::sqrt(step) * exact_m / (2 * pi)),
            .hertz = periodic(hertz_of(exact_m)),
            // The bends travel with the wave's energy, at half the speed of its crests.
            .bend_hertz = periodic(0.5 * hertz_of(exact_m) * exact_m * exact_m * glm::dot(bend, cycles)),
            .heading_x = static_cast<float>(cycles.x * exact_m),
            .heading_z = static_cast<float>(cycles.y * exact_m)};
    }
    return table;
}

WaveTable blend_waves(const WaveTable& from, const WaveTable& to, float share) {
    if (share <= 0 || share >= 1) {
        return share <= 0 ? from : to;
    }
    constexpr float fade = 0.15F; // of the whole change
    const auto presence = [&](float turn) { return glm::smoothstep(0.0F, fade, std::abs(share - turn)); };
    WaveTable table = share < 0.5F ? from : to;
    table.surf_strength *= presence(0.5F);
    for (int index = 0; index < wave_count; ++index) {
        const float turn = fade + (1 - 2 * fade) * turns(index * 0.7548776662);
        table.waves[index] = (share < turn ? from : to).waves[index];
        table.waves[index].unit_height_m *= presence(turn);
    }
    for (const auto member :
         {&WaveTable::peak_length_at_1m, &WaveTable::phillips_at_1m, &WaveTable::developed_fetch_m,
          &WaveTable::wind_mps, &WaveTable::bound_m, &WaveTable::ripple_gain, &WaveTable::lingering}) {
        table.*member = glm::mix(from.*member, to.*member, share);
    }
    return table;
}

} // namespace

WaveBank::WaveBank(const WaveTable& table, glm::vec2 wind_mps) : table_(table), wind_mps_(wind_mps) {
    for (int index = 0; index < surface_wave_count; ++index) {
        const Wave& wave = table.waves[index];
        columns_.cycles_x[index] = wave.cycles_x;
        columns_.cycles_z[index] = wave.cycles_z;
        columns_.phase[index] = wave.phase;
        columns_.length_m[index] = wave.length_m;
        columns_.bend_x[index] = wave.bend_x;
        columns_.bend_z[index] = wave.bend_z;
        columns_.bend_phase[index] = wave.bend_phase;
        columns_.unit_height_m[index] = wave.unit_height_m;
        columns_.hertz[index] = wave.hertz;
        columns_.bend_hertz[index] = wave.bend_hertz;
        columns_.heading_x[index] = wave.heading_x;
        columns_.heading_z[index] = wave.heading_z;
    }
}

WaveBank::WaveBank(const Wind& wind, double longest_fetch_m, std::span<const WaterType> waters,
                   float highest_gain)
    : WaveBank(table_of(wind, longest_fetch_m, waters, highest_gain),
               wind.speed_mps * glm::dvec2(-std::sin(glm::radians(wind.from_deg)),
                                           std::cos(glm::radians(wind.from_deg)))) {}

WaveBank::WaveBank(const WaveBank& from, const WaveBank& to, float share)
    : WaveBank(blend_waves(from.table_, to.table_, share), glm::mix(from.wind_mps_, to.wind_mps_, share)) {}

WaveTable WaveBank::at(double time_s, glm::dvec2 origin, int count) const {
    WaveTable table = table_;
    origin = glm::mod(origin, double{wave_period_m});
    const double looped_s = glm::mod(time_s, double{wave_period_s});
    for (int index = 0; index < count; ++index) {
        Wave& wave = table.waves[index];
        wave.phase =
            turns(wave.phase + wave.cycles_x * origin.x + wave.cycles_z * origin.y - wave.hertz * looped_s);
        wave.bend_phase = turns(wave.bend_phase + wave.bend_x * origin.x + wave.bend_z * origin.y -
                                wave.bend_hertz * looped_s);
    }
    set_shared_phases(table, time_s, looped_s, origin);
    return table;
}

} // namespace tarn
