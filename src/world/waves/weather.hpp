// What raises waves, and the sea that it makes far from land.
#pragma once

#include "core/math.hpp"

#include <tarn/water_types.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace tarn {

inline constexpr double highest_sea_m = 30;
inline constexpr double shortest_period_s = 1;
inline constexpr double longest_period_s = 30;

struct Weather {
    Weather() = default;
    Weather(const Wind& blowing, std::span<const Swell> arriving);

    Wind wind{};
    std::array<Swell, most_swells> swells{};

    bool operator==(const Weather&) const = default;

    /// The swell that makes the surf, as it runs up the furthest, and the other. Either may have no height.
    [[nodiscard]] const Swell& leading() const { return swells[first_leads() ? 0 : 1]; }
    [[nodiscard]] const Swell& crossing() const { return swells[first_leads() ? 1 : 0]; }

    /// All the waves together, at the period and from the bearing of the surf that they make.
    [[nodiscard]] Swell surf(double fetch_m) const;

private:
    [[nodiscard]] bool first_leads() const;
};

/// JONSWAP's growth with fetch (Hasselmann et al. 1973), bent to pass through a stated height and period.
struct WindSea {
    explicit WindSea(const Wind& wind);

    double length_at_1m = 0;   // of the peak; it grows as fetch^(2/3)
    double phillips_at_1m = 0; // it falls as fetch^-0.22
    double most_phillips = 0.018;
    double developed_fetch_m = 0; // past this the sea grows no more
    double open_fetch_m = 0;

    [[nodiscard]] double peak_length_m(double fetch_m) const;
    [[nodiscard]] double phillips(double fetch_m) const;
    [[nodiscard]] double height_m(double fetch_m) const;
    [[nodiscard]] double period_s(double fetch_m) const;
};

/// The way that waves go, as x and z.
glm::dvec2 heading_from(double bearing_deg);

double deep_length_m(double period_s);

/// A wave's speed over that in deep water, by Hunt's (1979) solution of the dispersion relation.
template <class Real>
Real slowing_at(Real depth_m, Real deep_length_m) {
    constexpr Real deep = 8; // radians
    const Real x = std::min(depth_m * Real(2 * pi) / deep_length_m, deep);
    const Real series =
        1 +
        x * (Real(0.6667) + x * (Real(0.3556) + x * (Real(0.1608) + x * (Real(0.0632) + Real(0.0218) * x))));
    return x / std::sqrt(x * x + x / series);
}

/// The height that 2% of the waves pass on a beach (Stockdon et al. 2006).
double runup_m(const Swell& surf, double slope);

/// Errors name the member.
Result<void> check_swell(const Swell& swell);
Result<void> check_stated_sea(const Wind& wind);

} // namespace tarn
