#include "terrain/hydrology/meanders.hpp"

#include "core/noise.hpp"

#include <algorithm>
#include <vector>

namespace tarn::io {
namespace {

constexpr double least_wavelength_cells = 11;
constexpr double least_wavelength_m = 120; // eleven widths of a small river (Leopold and Wolman 1960)
constexpr double swing = 0.17;             // of a wavelength, to each side
constexpr double flat_slope = 0.025;       // the steepest ground that a bend may climb
constexpr int room_steps = 4;

/// Shears along three axes, each of which can be undone; so streams side by side bend alike, and do not
/// cross. `point` is in wavelengths.
glm::dvec2 warped(glm::dvec2 point, double share) {
    constexpr double wander_wavelengths = 1.7; // over which the bends' spacing and size change
    constexpr double least_size = 0.6;
    for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec2 along(std::cos(pi * axis / 3), std::sin(pi * axis / 3));
        const double run = glm::dot(point, along);
        const auto wander = [&](int which) {
            return value_noise(2 * axis + which, {run / wander_wavelengths, 0});
        };
        point += glm::dvec2(-along.y, along.x) * share * swing *
                 std::lerp(least_size, 1.0, 0.5 + 0.5 * wander(0)) * std::sin(2 * pi * run + 2 * wander(1));
    }
    return point;
}

/// How far the line strays from its chord.
double bow(std::span<const glm::dvec2> line) {
    const glm::dvec2 chord = line.back() - line.front();
    double most = 0;
    for (const glm::dvec2 point : line) {
        const glm::dvec2 offset = point - line.front();
        most = std::max(most, std::abs(offset.x * chord.y - offset.y * chord.x));
    }
    return most / std::max(glm::length(chord), 1.0);
}

} // namespace

void add_meanders(std::span<glm::dvec2> line, double cell_m,
                  const std::function<double(glm::dvec2)>& height_m) {
    const double wavelength = std::max(least_wavelength_cells, least_wavelength_m / cell_m);
    const auto moved = [&](glm::dvec2 point, double share) {
        return wavelength * warped(point / wavelength, share);
    };
    const auto half = static_cast<std::size_t>(wavelength / 2);
    std::vector<double> shares(line.size());
    for (std::size_t index = 1; index + 1 < line.size(); ++index) {
        const std::size_t first = index - std::min(index, half);
        const double own = bow(line.subspan(first, std::min(index + half + 1, line.size()) - first));
        const double wanted = 1 - glm::smoothstep(0.4, 1.0, own / (swing * wavelength));
        for (int step = 1; step <= room_steps; ++step) {
            const double share = wanted * step / room_steps;
            const glm::dvec2 bend = moved(line[index], share);
            if (!(height_m(bend) <=
                  height_m(line[index]) +
                      flat_slope * cell_m * std::max(glm::distance(bend, line[index]), 1.0))) {
                break;
            }
            shares[index] = share;
        }
    }
    const double easing = 3 / wavelength; // the most that the share changes from one point to the next
    for (std::size_t index = 1; index < line.size(); ++index) {
        shares[index] = std::min(shares[index], shares[index - 1] + easing);
    }
    for (std::size_t index = line.size() - 1; index-- > 1;) {
        shares[index] = std::min(shares[index], shares[index + 1] + easing);
        line[index] = shares[index] > 0 ? moved(line[index], shares[index]) : line[index];
    }
}

} // namespace tarn::io
