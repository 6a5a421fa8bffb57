// A clear sky from Rayleigh and Mie scattering and ozone, after Hillaire 2020, "A Scalable and Production
// Ready Sky and Atmosphere Rendering Technique". Light is in units where the sun gives 1 in space.
#pragma once

#include "core/math.hpp"

#include <vector>

namespace tarn::stage {

struct Sky {
    static constexpr int columns = 32;
    static constexpr int rows = 32;

    /// Radiance. Column i is pi (i / (columns - 1))^2 from the sun in azimuth; the sine of row j's elevation
    /// is (j / (rows - 1))^2.
    std::vector<glm::vec3> table;
    glm::vec3 sun_irradiance{};       // on a surface that faces it
    glm::vec3 cloud_sun_irradiance{}; // likewise, at the height of the clouds
    glm::vec3 irradiance{};           // on level ground, without the sun
    glm::vec3 haze{};                 // mean radiance of the low sky
};

inline constexpr float cloud_height_m = 2200; // of their base, over the place that the sky is seen from

/// Whether a table's first column faces the sun or has it behind.
enum class Facing : std::uint8_t { sun, away };

/// `sun_height` is the sine of the sun's elevation.
Sky compute_sky(float sun_height, float altitude_m, Facing facing = Facing::sun);

} // namespace tarn::stage
