#include "stage/setting.hpp"

#include <glm/gtc/color_space.hpp>

#include <algorithm>
#include <cmath>

namespace tarn::stage {
namespace {

double brightness(glm::vec4 light) {
    return (double{light.r} + light.g + light.b) / 3;
}

/// Calls visit(texel, direction, solid angle) over the upper half of a panorama.
template <class Visit>
void visit_sky(Texels& panorama, const Visit& visit) {
    for (int row = 0; 2 * row < panorama.height; ++row) {
        const double from_zenith = pi * row / panorama.height;
        const double to_zenith = std::min(pi * (row + 1) / panorama.height, pi / 2);
        const double middle = (from_zenith + to_zenith) / 2;
        const double solid_angle = 2 * pi / panorama.width * (std::cos(from_zenith) - std::cos(to_zenith));
        for (int column = 0; column < panorama.width; ++column) {
            const double bearing = 2 * pi * ((column + 0.5) / panorama.width - 0.5);
            visit(panorama.values[static_cast<std::size_t>(row) * panorama.width + column],
                  glm::dvec3(std::sin(middle) * std::sin(bearing), std::cos(middle),
                             -std::sin(middle) * std::cos(bearing)),
                  solid_angle);
        }
    }
}

} // namespace

Texels within_device_limit(Texels texels) {
    constexpr int most_side = 4096; // what every Vulkan device can hold
    while (std::max(texels.width, texels.height) > most_side) {
        texels = texels.halved();
    }
    return texels;
}

Texels Texels::from_bytes(std::span<const std::array<std::uint8_t, 4>> pixels, int width, Encoding encoding) {
    Texels texels{width, static_cast<int>(pixels.size() / width)};
    texels.values.reserve(pixels.size());
    for (const auto& [red, green, blue, alpha] : pixels) {
        const glm::vec4 value = glm::vec4(red, green, blue, alpha) / 255.0F;
        texels.values.push_back(encoding == Encoding::srgb ? glm::convertSRGBToLinear(value) : value);
    }
    return within_device_limit(std::move(texels));
}

Texels Texels::halved() const {
    Texels half{std::max(width / 2, 1), std::max(height / 2, 1)};
    const auto at = [&](int x, int y) {
        return values[static_cast<std::size_t>(std::min(y, height - 1)) * width + std::min(x, width - 1)];
    };
    for (int y = 0; y < 2 * half.height; y += 2) {
        for (int x = 0; x < 2 * half.width; x += 2) {
            half.values.push_back(0.25F * at(x, y) + 0.25F * at(x + 1, y) + 0.25F * at(x, y + 1) +
                                  0.25F * at(x + 1, y + 1));
        }
    }
    return half;
}

SkyImage separate_sun(Texels panorama) {
    double peak = 0;
    double mean = 0;
    glm::dvec3 brightest(0, 1, 0);
    visit_sky(panorama, [&](glm::vec4 light, glm::dvec3 direction, double solid_angle) {
        mean += brightness(light) * solid_angle / (2 * pi);
        if (brightness(light) > peak) {
            peak = brightness(light);
            brightest = direction;
        }
    });

    // The sun is what stands over 30 times the mean, within 5 degrees of the brightest pixel.
    const double ceiling = 30 * mean;
    const double least_cosine = std::cos(glm::radians(5.0));
    glm::dvec3 sun(0);
    glm::dvec3 centre(0);
    glm::dvec3 irradiance(0);
    glm::dvec4 haze(0);
    visit_sky(panorama, [&](glm::vec4& light, glm::dvec3 direction, double solid_angle) {
        if (brightness(light) > ceiling && glm::dot(direction, brightest) > least_cosine) {
            const double kept = ceiling / brightness(light);
            sun += glm::dvec3(light) * ((1 - kept) * solid_angle);
            centre += direction * (brightness(light) - ceiling);
            light *= static_cast<float>(kept);
        }
        irradiance += glm::dvec3(light) * (direction.y * solid_angle);
        haze += glm::dvec4(glm::dvec3(light), 1) * (solid_angle * std::exp(-8 * direction.y));
    });
    return {std::move(panorama), glm::length(centre) > 0 ? glm::normalize(centre) : brightest, sun,
            irradiance, glm::dvec3(haze) / haze.w};
}

} // namespace tarn::stage
