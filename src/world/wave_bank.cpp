#include "world/wave_bank.hpp"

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

float turns(double value) {
    return static_cast<float>(value - std::floor(value));
}

} // namespace

WaveBank::WaveBank(const Wind& wind, double longest_fetch_m, std::span<const WaterType> /*waters*/) {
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
    table_.peak_length_at_1m = static_cast<float>(length_at_1m);
    table_.phillips_at_1m = static_cast<float>(phillips_at_1m);
    table_.developed_fetch_m = static_cast<float>(developed_m);
    table_.wind_mps = static_cast<float>(wind.speed_mps);
    table_.bound_m = static_cast<float>(std::max(5 * deviation_m, 0.11));

    const double longest_m = std::clamp(2 * peak_m, longest_current_wave_m, wave_period_m / 4.0);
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
        const glm::dvec2 bend = periodic(length_m * (4.5 + 4 * hash_unit(1, index)),
                                         angle + pi / 2 + 1.6 * (hash_unit(2, index) - 0.5));
        const double exact_m = 1 / glm::length(cycles);
        table_.waves[index] = {.cycles_x = static_cast<float>(cycles.x),
                               .cycles_z = static_cast<float>(cycles.y),
                               .phase = turns(hash_unit(3, index)),
                               .length_m = static_cast<float>(exact_m),
                               .bend_x = static_cast<float>(bend.x),
                               .bend_z = static_cast<float>(bend.y),
                               .bend_phase = turns(hash_unit(4, index)),
                               .unit_height_m = static_cast<float>(std::sqrt(step) * exact_m / (2 * pi))};
        hertz_[index] = hertz_of(exact_m);
        // The bends travel with the wave's energy, at half the speed of its crests.
        bend_hertz_[index] = 0.5 * hertz_[index] * exact_m * exact_m * glm::dot(bend, cycles);
    }
}

WaveTable WaveBank::at(double time_s, glm::dvec2 origin, int count) const {
    WaveTable table = table_;
    origin = glm::mod(origin, double{wave_period_m});
    for (int index = 0; index < count; ++index) {
        Wave& wave = table.waves[index];
        wave.phase =
            turns(wave.phase + wave.cycles_x * origin.x + wave.cycles_z * origin.y - hertz_[index] * time_s);
        wave.bend_phase = turns(wave.bend_phase + wave.bend_x * origin.x + wave.bend_z * origin.y -
                                bend_hertz_[index] * time_s);
    }
    table.flow_cycle = turns(time_s / flow_cycle_s);
    table.stagger_phase_x = turns(origin.x * stagger_cycles_per_m);
    table.stagger_phase_z = turns(origin.y * stagger_cycles_per_m);
    return table;
}

} // namespace tarn
