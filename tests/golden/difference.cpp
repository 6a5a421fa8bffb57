#include "golden/difference.hpp"

#include <glm/glm.hpp>
#include <glm/gtc/color_space.hpp>

#include <algorithm>
#include <stdexcept>

namespace tarn::test {
namespace {

/// Linear light, through a binomial filter of 3 by 3. That takes out all of a pattern of alternate pixels.
std::vector<glm::vec3> blurred(const Srgb& image) {
    std::vector<glm::vec3> light(image.channels.size() / 3);
    for (std::size_t pixel = 0; pixel < light.size(); ++pixel) {
        const std::uint8_t* stored = &image.channels[3 * pixel];
        light[pixel] = glm::convertSRGBToLinear(glm::vec3(stored[0], stored[1], stored[2]) / 255.0F);
    }
    const glm::ivec2 last(image.width - 1, image.height - 1);
    for (const glm::ivec2 step : {glm::ivec2(1, 0), glm::ivec2(0, 1)}) {
        const std::vector<glm::vec3> sharp = light;
        const auto at = [&](glm::ivec2 place) {
            place = glm::clamp(place, glm::ivec2(0), last);
            return sharp[place.y * image.width + place.x];
        };
        for (int pixel = 0; pixel < image.width * image.height; ++pixel) {
            const glm::ivec2 place(pixel % image.width, pixel / image.width);
            light[pixel] = 0.25F * (at(place - step) + 2.0F * at(place) + at(place + step));
        }
    }
    return light;
}

/// With sRGB's primaries, and its white of D65.
glm::vec3 lab_of(glm::vec3 light) {
    const auto response = [&](glm::vec3 weights) {
        constexpr float knee = 6.0F / 29;
        const float of_white = glm::dot(weights, light) / (weights.r + weights.g + weights.b);
        return of_white > knee * knee * knee ? std::cbrt(of_white) : of_white / (3 * knee * knee) + 4.0F / 29;
    };
    const float x = response({0.4124F, 0.3576F, 0.1805F});
    const float y = response({0.2126F, 0.7152F, 0.0722F});
    const float z = response({0.0193F, 0.1192F, 0.9505F});
    return {116 * y - 16, 500 * (x - y), 200 * (y - z)};
}

} // namespace

Difference difference_of(const Srgb& a, const Srgb& b) {
    if (a.width != b.width || a.height != b.height || a.channels.empty()) {
        throw std::invalid_argument("the pictures are empty, or differ in size");
    }
    const std::vector<glm::vec3> first = blurred(a);
    const std::vector<glm::vec3> second = blurred(b);
    Difference found{.by_pixel = std::vector<float>(first.size())};
    std::ranges::transform(first, second, found.by_pixel.begin(),
                           [](glm::vec3 p, glm::vec3 q) { return glm::distance(lab_of(p), lab_of(q)); });

    const auto mean_of = [&](glm::ivec2 corner, glm::ivec2 size) {
        double sum = 0;
        for (int row = corner.y; row < corner.y + size.y; ++row) {
            for (int column = corner.x; column < corner.x + size.x; ++column) {
                sum += found.by_pixel[row * a.width + column];
            }
        }
        return sum / (size.x * size.y);
    };
    found.mean = mean_of({0, 0}, {a.width, a.height});
    const glm::ivec2 region = glm::min(glm::ivec2(a.width, a.height), region_side);
    for (int top = 0; top + region.y <= a.height; ++top) {
        for (int left = 0; left + region.x <= a.width; ++left) {
            found.worst_region = std::max(found.worst_region, mean_of({left, top}, region));
        }
    }
    return found;
}

} // namespace tarn::test
