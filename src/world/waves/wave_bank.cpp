#include "world/waves/wave_bank.hpp"

#include "core/noise.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace tarn {
namespace {

constexpr double shortest_surface_wave_m = 0.35;
constexpr double shortest_ripple_m = 0.03;
constexpr double longest_current_wave_m = 4.5;
constexpr double most_peaking = 0.35;
constexpr double most_whitecap_cover = 0.35;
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

Wave wave_of(glm::dvec2 cycles, float hertz, glm::dvec2 bend, float bend_hertz, int index) {
    const double length_m = 1 / std::max(glm::length(cycles), 1.0 / wave_period_m);
    return {.cycles_x = static_cast<float>(cycles.x),
            .cycles_z = static_cast<float>(cycles.y),
            .phase = turns(hash_unit(3, index)),
            .length_m = static_cast<float>(length_m),
            .bend_x = static_cast<float>(bend.x),
            .bend_z = static_cast<float>(bend.y),
            .bend_phase = turns(hash_unit(4, index)),
            .unit_height_m = 0,
            .hertz = hertz,
            .bend_hertz = bend_hertz,
            .heading_x = static_cast<float>(cycles.x * length_m),
            .heading_z = static_cast<float>(cycles.y * length_m)};
}

/// Its crests, and then its sets. Both wander along the crests.
void set_train(WaveTable& table, int first, const Swell& swell, double open_depth_m) {
    constexpr double waves_a_set = 5.3;
    constexpr double crest_wander_lengths = 4.5;
    constexpr double set_wander_lengths = 0.9;
    constexpr double least_wander_m = 70;
    const double deep_m = deep_length_m(swell.period_s);
    const double length_m = open_depth_m > 0 ? deep_m * slowing_at(open_depth_m, deep_m) : deep_m;
    const double angle = glm::radians(swell.from_deg + 90);
    const auto wander = [&](double lengths) {
        return periodic(std::max(lengths * length_m, least_wander_m), angle + pi / 2);
    };
    table.waves[first] = wave_of(periodic(length_m, angle), periodic(1 / swell.period_s),
                                 wander(crest_wander_lengths), 7 / wave_period_s, first);
    table.waves[first].length_m = static_cast<float>(deep_m);
    table.waves[first + 1] =
        wave_of(periodic(waves_a_set * length_m, angle), periodic(1 / (waves_a_set * swell.period_s)),
                wander(set_wander_lengths), -11 / wave_period_s, first + 1);
}

WaveTable table_of(const Weather& weather, const WaveSetting& setting, std::span<const WaterType> waters) {
    WaveTable table{};
    const Wind& wind = weather.wind;
    const WindSea sea(wind);
    const double speed = std::max(wind.speed_mps, 0.01);
    const double fetch_m = setting.longest_fetch_m;
    const double peak_m = sea.peak_length_m(fetch_m);
    table.peak_length_at_1m = static_cast<float>(sea.length_at_1m);
    table.phillips_at_1m = static_cast<float>(sea.phillips_at_1m);
    table.most_phillips = static_cast<float>(sea.most_phillips);
    table.developed_fetch_m = static_cast<float>(sea.developed_fetch_m);
    table.wind_mps = static_cast<float>(wind.speed_mps);
    table.downwind_x = static_cast<float>(heading_from(wind.from_deg).x);
    table.downwind_z = static_cast<float>(heading_from(wind.from_deg).y);
    table.surf_strength = table.crossing_strength = 1;
    table.peaking = static_cast<float>(most_peaking * glm::smoothstep(10.0, 22.0, speed));
    // Monahan and O'Muircheartaigh (1980). No wave breaks in a light breeze.
    table.whitecap_cover = static_cast<float>(std::min(3.84e-6 * std::pow(speed, 3.41), most_whitecap_cover) *
                                              glm::smoothstep(4.0, 6.0, speed));
    // Waves from earlier gusts and from the far shore keep a sheltered lake undulating by a few millimetres.
    table.lingering = static_cast<float>(std::min(0.07 * std::sqrt(wind.speed_mps), 0.13));
    double scale = 1;
    double growth = 1;
    double amplitude = 1;
    for (const WaterType& water : waters) {
        scale = std::max<double>(scale, water.look.scale);
        amplitude = std::max<double>(amplitude, water.look.amplitude);
        growth = std::max(growth, double{water.look.amplitude} * water.look.scale);
    }
    const Swell surf = weather.surf(fetch_m);
    set_train(table, surf_crests, surf, setting.open_depth_m);
    set_train(table, crossing_crests, weather.crossing(), setting.open_depth_m);
    constexpr double steepest_beach = 0.15;
    constexpr double lowest_surf_m = 0.12;
    const double gain = setting.highest_gain * growth;
    const bool has_surf = weather.leading().height_m > 0 || gain * surf.height_m > lowest_surf_m;
    table.highest_surf_m = has_surf ? static_cast<float>(gain * surf.height_m) : 0;
    table.most_runup_m = static_cast<float>(
        std::min(runup_m({table.highest_surf_m, surf.period_s}, steepest_beach), setting.most_runup_m));
    // Five standard deviations are passed once in two million samples. A swell's crests are highest as they
    // break.
    constexpr double heights_to_bound = 1.25;
    const double highest_m = std::hypot((1 + table.peaking) * sea.height_m(fetch_m),
                                        weather.leading().height_m + weather.crossing().height_m / 2);
    table.bound_m =
        std::max(static_cast<float>(gain * std::max(heights_to_bound * highest_m,
                                                    0.17 + amplitude / growth * setting.highest_rapids_m)),
                 table.most_runup_m);

    // Each e-fold of length holds a slope variance of α / 2. Ripples make up the rest of Cox and Munk's.
    const double per_fold = sea.phillips(fetch_m) / 2;
    const double in_waves = per_fold * std::max(std::log(peak_m / shortest_surface_wave_m) + 0.3, 0.0);
    const double in_ripples = per_fold * std::log(shortest_surface_wave_m / shortest_ripple_m);
    table.ripple_gain =
        static_cast<float>(std::sqrt(std::max((0.003 + 0.00512 * speed - in_waves) / in_ripples, 0.1)));

    const double longest_m =
        std::min(scale * std::max(2 * peak_m, longest_current_wave_m), wave_period_m / 4.0);
    const double downwind = glm::radians(wind.from_deg + 90); // from +x towards +z
    const double step = std::log(longest_m / shortest_surface_wave_m) / surface_wave_count;
    for (int index = 0; index < surface_wave_count; ++index) {
        const double length_m = longest_m * std::exp(-step * (index + 0.5));
        // Golden-ratio steps spread neighbours evenly. Waves shorter than the peak fan out wider.
        const double side = 2 * turns(0.5 + index * 0.6180339887) - 1;
        const double fan = std::clamp(0.75 + 0.2 * std::log2(peak_m / length_m), 0.7, 1.5);
        const double angle = downwind + fan * side * (0.6 + 0.4 * side * side);
        const glm::dvec2 cycles = periodic(length_m, angle);
        const glm::dvec2 bend = periodic(length_m * (6.5 + 6 * hash_unit(1, index)),
                                         angle + pi / 2 + 1.6 * (hash_unit(2, index) - 0.5));
        const double exact_m = 1 / glm::length(cycles);
        // The bends travel with the wave's energy, at half the speed of its crests.
        table.waves[index] =
            wave_of(cycles, periodic(hertz_of(exact_m)), bend,
                    periodic(0.5 * hertz_of(exact_m) * exact_m * exact_m * glm::dot(bend, cycles)), index);
        table.waves[index].unit_height_m = static_cast<float>(std::sqrt(step) * exact_m / (2 * pi));
    }
    return table;
}

bool is_same(const Wave& a, const Wave& b) {
    return std::tie(a.cycles_x, a.cycles_z, a.hertz, a.length_m, a.bend_x, a.bend_z, a.unit_height_m) ==
           std::tie(b.cycles_x, b.cycles_z, b.hertz, b.length_m, b.bend_x, b.bend_z, b.unit_height_m);
}

WaveTable blend_waves(const WaveTable& from, const WaveTable& to, float share) {
    if (share <= 0 || share >= 1) {
        return share <= 0 ? from : to;
    }
    constexpr float fade = 0.15F; // of the whole change
    const auto presence = [&](float turn) { return glm::smoothstep(0.0F, fade, std::abs(share - turn)); };
    WaveTable table = share < 0.5F ? from : to;
    for (const auto& [first, strength] : {std::pair{surf_crests, &WaveTable::surf_strength},
                                          {crossing_crests, &WaveTable::crossing_strength}}) {
        const bool goes_on = is_same(from.waves[first], to.waves[first]) &&
                             is_same(from.waves[first + 1], to.waves[first + 1]);
        table.*strength =
            goes_on ? glm::mix(from.*strength, to.*strength, share) : table.*strength * presence(0.5F);
    }
    for (int index = 0; index < surface_wave_count; ++index) {
        if (is_same(from.waves[index], to.waves[index])) {
            continue;
        }
        const float turn = fade + (1 - 2 * fade) * turns(index * 0.7548776662);
        table.waves[index] = (share < turn ? from : to).waves[index];
        table.waves[index].unit_height_m *= presence(turn);
    }
    for (const auto member :
         {&WaveTable::peak_length_at_1m, &WaveTable::phillips_at_1m, &WaveTable::developed_fetch_m,
          &WaveTable::wind_mps, &WaveTable::bound_m, &WaveTable::ripple_gain, &WaveTable::lingering,
          &WaveTable::most_phillips, &WaveTable::most_runup_m, &WaveTable::peaking,
          &WaveTable::whitecap_cover, &WaveTable::highest_surf_m}) {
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

WaveBank::WaveBank(const Weather& weather, const WaveSetting& setting, std::span<const WaterType> waters)
    : WaveBank(table_of(weather, setting, waters),
               weather.wind.speed_mps * heading_from(weather.wind.from_deg)) {}

WaveBank::WaveBank(const WaveBank& from, const WaveBank& to, float share)
    : WaveBank(blend_waves(from.table_, to.table_, share), glm::mix(from.wind_mps_, to.wind_mps_, share)) {}

WaveTable WaveBank::at(double time_s, glm::dvec2 origin) const {
    WaveTable table = table_;
    origin = glm::mod(origin, double{wave_period_m});
    const double looped_s = glm::mod(time_s, double{wave_period_s});
    for (Wave& wave : table.waves) {
        wave = moved(wave, looped_s, origin);
    }
    set_shared_phases(table, time_s, origin);
    table.whole_seconds =
        static_cast<float>(glm::mod(std::floor(time_s), double{speed_steps} * wave_period_s));
    table.second = static_cast<float>(glm::fract(time_s));
    return table;
}

} // namespace tarn
