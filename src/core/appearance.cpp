// A water's optics from how it should look: the inverse of the renderer's materials pass, for an overhead
// sun.
#include "core/math.hpp"

#include <tarn/water_types.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

struct Bounds {
    double low = 0;
    double high = 0;
};

constexpr double hiding_share = 0.2; // of the scattering
constexpr double sun_entering = 0.98;
constexpr double wet_darkening = 0.68;
constexpr double lost_contrast = 3.912; // optical depths to 2%
constexpr Bounds absorptions_per_m{0.001, 1000};
constexpr Bounds scatterings_per_m{1e-4, 10000};
constexpr float least_backscatter_share = 0.005F;

/// One channel of a water.
struct Optics {
    double absorbed = 0;
    double scattered = 0;
    double backscatter_share = 0;

    /// For each metre of depth: down to the bed, and up to the eye.
    [[nodiscard]] double loss() const {
        return 2 * (absorbed + backscatter_share * scattered) + hiding_share * scattered;
    }

    [[nodiscard]] double color(std::optional<double> depth_m) const {
        const double u =
            backscatter_share * scattered / std::max(absorbed + backscatter_share * scattered, 1e-9);
        const double below = (0.0949 + 0.0794 * u) * u;
        const double bottomless = pi * sun_entering * 0.52 * below / (1 - 1.7 * below);
        return glm::mix(bottomless, wet_darkening * Appearance::bed_albedo,
                        depth_m ? std::exp(-*depth_m * loss()) : 0);
    }
};

/// Where `is_low` turns false, on a logarithmic scale.
template <class IsLow>
double bisect(Bounds range, const IsLow& is_low) {
    for (int halving = 0; halving < 32; ++halving) {
        const double middle = std::sqrt(range.low * range.high);
        (is_low(middle) ? range.low : range.high) = middle;
    }
    return range.high;
}

/// Waters of one colour, each by its scattering. More of it makes murkier water.
class Family {
public:
    Family(Vec3 color, std::optional<double> depth_m, WaterType like)
        : color_(to_glm(color)), depth_m_(depth_m), like_(std::move(like)) {
        like_.backscatter_share = std::max(like_.backscatter_share, least_backscatter_share);
    }

    [[nodiscard]] double brightest(double scattered) const {
        return Optics{absorptions_per_m.low, scattered, like_.backscatter_share}.color(depth_m_);
    }

    /// With less, no absorption is low enough. A little scattering darkens a bed before more lightens it.
    [[nodiscard]] bool is_bright_enough(double scattered) const {
        return brightest(scattered) >= std::max({color_.r, color_.g, color_.b});
    }

    [[nodiscard]] WaterType with(double scattered) const {
        glm::vec3 absorbed;
        for (int channel = 0; channel < 3; ++channel) {
            absorbed[channel] = static_cast<float>(bisect(absorptions_per_m, [&](double absorption) {
                return Optics{absorption, scattered, like_.backscatter_share}.color(depth_m_) >
                       color_[channel];
            }));
        }
        WaterType water = like_;
        water.absorption_per_m = to_api(absorbed);
        water.scattering_per_m = to_api(glm::vec3(static_cast<float>(scattered)));
        return water;
    }

    [[nodiscard]] double visibility_m(double scattered) const {
        return *appearance_of(with(scattered)).visibility_m;
    }

    /// The least from `scattered` on that is bright enough.
    [[nodiscard]] double enough_from(double scattered) const {
        return is_bright_enough(scattered) ? scattered
                                           : bisect({scattered, scatterings_per_m.high},
                                                    [&](double more) { return !is_bright_enough(more); });
    }

private:
    glm::dvec3 color_;
    std::optional<double> depth_m_;
    WaterType like_;
};

Error refusal(const char* field, std::string message) {
    return {.message = std::move(message), .field = field};
}

Result<WaterType> with_color(const Appearance& wanted, const WaterType& like) {
    const Family family(*wanted.color, wanted.color_depth_m, like);
    if (!family.is_bright_enough(scatterings_per_m.high)) {
        return refusal(
            "color",
            fmt::format("is brighter than water can be; keep each channel under {:.2f}, or use glow_color",
                        family.brightest(scatterings_per_m.high) - 0.005));
    }
    if (!wanted.visibility_m) {
        return family.with(
            family.enough_from(std::max<double>(like.scattering_per_m.y, scatterings_per_m.low)));
    }
    constexpr double leeway = 1.02;
    const double scattered = family.enough_from(bisect(
        scatterings_per_m, [&](double tried) { return family.visibility_m(tried) > *wanted.visibility_m; }));
    if (const double reached_m = family.visibility_m(scattered); leeway * reached_m < *wanted.visibility_m) {
        return refusal("visibility_m",
                       fmt::format("is {}, and water of this colour can have {:.3g} m; lower it, or give the "
                                   "colour at a greater color_depth_m",
                                   *wanted.visibility_m, reached_m));
    }
    return family.with(scattered);
}

} // namespace

Appearance appearance_of(const WaterType& water, std::optional<double> color_depth_m) {
    glm::vec3 color;
    double least_loss = HUGE_VAL;
    for (int channel = 0; channel < 3; ++channel) {
        const Optics optics{to_glm(water.absorption_per_m)[channel], to_glm(water.scattering_per_m)[channel],
                            water.backscatter_share};
        color[channel] = static_cast<float>(optics.color(color_depth_m));
        least_loss = std::min(least_loss, optics.loss());
    }
    return {to_api(color), color_depth_m, lost_contrast / least_loss};
}

Result<WaterType> water_with(const Appearance& wanted, WaterType like) {
    for (const auto& [length_m, field] :
         {std::pair{wanted.color_depth_m, "color_depth_m"}, {wanted.visibility_m, "visibility_m"}}) {
        if (length_m && !(*length_m > 0 && std::isfinite(*length_m))) {
            return refusal(field, fmt::format("is {}, must be greater than 0", *length_m));
        }
    }
    if (wanted.color) {
        return wanted.color->x >= 0 && wanted.color->y >= 0 && wanted.color->z >= 0
                   ? with_color(wanted, like)
                   : refusal("color", "must be three numbers from 0");
    }
    if (wanted.visibility_m) { // more or less of the same load, which keeps the colour of its depths
        const auto factor = static_cast<float>(*appearance_of(like).visibility_m / *wanted.visibility_m);
        like.absorption_per_m = to_api(glm::clamp(factor * to_glm(like.absorption_per_m),
                                                  static_cast<float>(absorptions_per_m.low),
                                                  static_cast<float>(absorptions_per_m.high)));
        like.scattering_per_m = to_api(
            glm::min(factor * to_glm(like.scattering_per_m), static_cast<float>(scatterings_per_m.high)));
    }
    return like;
}

} // namespace tarn
