#include "world/waves/weather.hpp"

#include "core/try.hpp"
#include "world/queries/query_checks.hpp"

namespace tarn {
namespace {

constexpr double developed_fetch = 17'000;  // g F / U², where JONSWAP meets Pierson and Moskowitz's height
constexpr double height_per_length = 0.352; // significant over peak, at a Phillips constant of 1
constexpr double steepest_sea = 0.08;       // likewise; no sea has been measured steeper

double period_of(double deep_length_m) {
    return std::sqrt(2 * pi * deep_length_m / gravity_mps2);
}

Result<void> check_steepness(double height_m, double period_s) {
    if (height_m > steepest_sea * deep_length_m(period_s)) {
        return Error{fmt::format("is {} s, at which waves {} m high would break; it must be at least {:.1f}",
                                 period_s, height_m, std::ceil(10 * period_of(height_m / steepest_sea)) / 10),
                     "", 0, "period_s"};
    }
    return {};
}

} // namespace

Weather::Weather(const Wind& blowing, std::span<const Swell> arriving) : wind(blowing) {
    std::ranges::copy(arriving, swells.begin());
}

bool Weather::first_leads() const {
    const auto reach = [](const Swell& swell) { return swell.height_m * swell.period_s * swell.period_s; };
    return reach(swells[0]) >= reach(swells[1]);
}

Swell Weather::surf(double fetch_m) const {
    constexpr double longest_share = 1.15; // of the peak's period: the longer waves outlast the rest in surf
    constexpr double shortest_surf_s = 1.6;
    const WindSea sea(wind);
    Swell surf =
        leading().height_m > 0
            ? leading()
            : Swell{0, std::max(longest_share * sea.period_s(fetch_m), shortest_surf_s), wind.from_deg};
    surf.height_m = glm::length(glm::dvec3(swells[0].height_m, swells[1].height_m, sea.height_m(fetch_m)));
    return surf;
}

WindSea::WindSea(const Wind& wind) : open_fetch_m(wind.fetch_m) {
    const double speed = std::max(wind.speed_mps, 0.01);
    const double peak_rate = 22 * std::cbrt(gravity_mps2 * gravity_mps2 / speed); // rad/s, at a fetch of 1 m
    length_at_1m = 2 * pi * gravity_mps2 / (peak_rate * peak_rate);
    phillips_at_1m = 0.076 * std::pow(speed * speed / gravity_mps2, 0.22);
    developed_fetch_m = developed_fetch * speed * speed / gravity_mps2;
    if (wind.period_s) {
        open_fetch_m = developed_fetch_m = std::pow(deep_length_m(*wind.period_s) / length_at_1m, 1.5);
    } else if (wind.height_m) {
        const double height_at_1m = height_per_length * std::sqrt(phillips_at_1m) * length_at_1m;
        open_fetch_m = developed_fetch_m = std::pow(*wind.height_m / height_at_1m, 1 / (2.0 / 3 - 0.11));
    }
    if (wind.height_m) {
        const double steepness = *wind.height_m / (height_per_length * peak_length_m(open_fetch_m));
        most_phillips = std::max(most_phillips, steepness * steepness);
        phillips_at_1m = steepness * steepness * std::pow(open_fetch_m, 0.22);
    }
}

double WindSea::peak_length_m(double fetch_m) const {
    return length_at_1m * std::pow(std::min(fetch_m, developed_fetch_m), 2.0 / 3);
}

double WindSea::phillips(double fetch_m) const {
    return std::min(phillips_at_1m * std::pow(std::min(fetch_m, developed_fetch_m), -0.22), most_phillips);
}

double WindSea::height_m(double fetch_m) const {
    return height_per_length * std::sqrt(phillips(fetch_m)) * peak_length_m(fetch_m);
}

double WindSea::period_s(double fetch_m) const {
    return period_of(peak_length_m(fetch_m));
}

glm::dvec2 heading_from(double bearing_deg) {
    return {-std::sin(glm::radians(bearing_deg)), std::cos(glm::radians(bearing_deg))};
}

double deep_length_m(double period_s) {
    return gravity_mps2 * period_s * period_s / (2 * pi);
}

double runup_m(const Swell& surf, double slope) {
    return 1.1 * std::sqrt(surf.height_m * deep_length_m(surf.period_s)) *
           (0.35 * slope + 0.5 * std::sqrt(0.563 * slope * slope + 0.004));
}

Result<void> check_swell(const Swell& swell) {
    TARN_TRY(check_range("height_m", swell.height_m, 0, highest_sea_m));
    TARN_TRY(check_range("period_s", swell.period_s, shortest_period_s, longest_period_s));
    TARN_TRY(check_range("from_deg", swell.from_deg, -720, 720));
    return check_steepness(swell.height_m, swell.period_s);
}

Result<void> check_stated_sea(const Wind& wind) {
    constexpr double lowest_sea_m = 0.01;
    TARN_TRY(check_range("height_m", wind.height_m.value_or(lowest_sea_m), lowest_sea_m, highest_sea_m));
    return check_swell({wind.height_m.value_or(0), wind.period_s.value_or(longest_period_s)});
}

} // namespace tarn
