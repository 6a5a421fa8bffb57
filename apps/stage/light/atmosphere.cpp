#include "stage/light/atmosphere.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <list>
#include <mutex>
#include <tuple>

namespace tarn::stage {
namespace {

// Lengths in this file are in km, from the planet's centre.
constexpr float ground_km = 6360;
constexpr float top_km = 6460;
constexpr float ground_albedo = 0.15F;
// Not physical: opens the shadows and brightens the sky, as a photographer would in a print.
constexpr float sky_gain = 1.45F;
constexpr auto pi_f = static_cast<float>(pi);

struct Medium {
    glm::vec3 rayleigh;
    float mie;
    glm::vec3 extinction;
};

Medium medium_at(float radius_km) {
    const float height_km = std::max(radius_km - ground_km, 0.0F);
    const glm::vec3 rayleigh = glm::vec3(5.802e-3F, 13.558e-3F, 33.1e-3F) * std::exp(-height_km / 8);
    const float mie = 1.1e-2F * std::exp(-height_km / 2);
    // Red is taken near 610 nm, where ozone absorbs most. The paper's 680 nm turns twilight magenta.
    const glm::vec3 ozone =
        glm::vec3(2.0e-3F, 1.881e-3F, 0.085e-3F) * std::max(1 - std::abs(height_km - 25) / 15, 0.0F);
    return {rayleigh, mie, rayleigh + 1.11F * mie + ozone};
}

bool meets_ground(float radius_km, float cosine) {
    return cosine < 0 && radius_km * radius_km * (1 - cosine * cosine) < ground_km * ground_km;
}

/// To the ground or to space, along a ray whose angle from the zenith has this cosine.
float path_km(float radius_km, float cosine) {
    const bool down = meets_ground(radius_km, cosine);
    const float sphere_km = down ? ground_km : top_km;
    const float along = radius_km * cosine;
    const float half_chord =
        std::sqrt(std::max(along * along + (sphere_km - radius_km) * (sphere_km + radius_km), 0.0F));
    return std::max(-along + (down ? -half_chord : half_chord), 0.0F);
}

/// Calls visit(point, medium, weight) along a ray, where weight is the integral of transmittance over the
/// step. Returns the whole ray's transmittance.
template <class Visit>
glm::vec3 march(float radius_km, glm::vec3 direction, int steps, const Visit& visit) {
    const float length_km = path_km(radius_km, direction.y);
    glm::vec3 transmittance(1);
    float start_km = 0;
    for (int step = 1; step <= steps; ++step) {
        const float share = static_cast<float>(step) / static_cast<float>(steps);
        const float end_km = length_km * share * share; // short steps where the air is dense
        const glm::vec3 point = glm::vec3(0, radius_km, 0) + direction * ((start_km + end_km) / 2);
        const Medium medium = medium_at(glm::length(point));
        const glm::vec3 through = glm::exp(-medium.extinction * (end_km - start_km));
        visit(point, medium, transmittance * (1.0F - through) / medium.extinction);
        transmittance *= through;
        start_km = end_km;
    }
    return transmittance;
}

glm::vec3 direction_of(float height, float azimuth) {
    const float level = std::sqrt(std::max(1 - height * height, 0.0F));
    return {level * std::cos(azimuth), height, level * std::sin(azimuth)};
}

glm::vec3 sunlight(float radius_km, float sun_height) {
    if (meets_ground(radius_km, sun_height)) {
        return glm::vec3(0);
    }
    return march(radius_km, direction_of(sun_height, 0), 24, [](auto&&...) {});
}

/// A function of radius and the sun's height, tabulated densely near the ground and the horizon.
template <int Size>
class AirTable {
public:
    template <class Function>
    explicit AirTable(const Function& function) {
        for (int j = 0; j < Size; ++j) {
            for (int i = 0; i < Size; ++i) {
                const float u = 2 * static_cast<float>(i) / (Size - 1) - 1;
                const float v = static_cast<float>(j) / (Size - 1);
                values_[j * Size + i] =
                    function(ground_km + 0.01F + v * v * (top_km - ground_km - 1), u * std::abs(u));
            }
        }
    }

    [[nodiscard]] glm::vec3 at(glm::vec3 point, glm::vec3 sun) const {
        const float radius_km = glm::length(point);
        const float height = glm::dot(point, sun) / radius_km;
        const glm::vec2 unit(0.5F + 0.5F * std::copysign(std::sqrt(std::abs(height)), height),
                             std::sqrt(std::max(radius_km - ground_km, 0.0F) / (top_km - ground_km)));
        const glm::vec2 place = glm::clamp(unit, 0.0F, 0.9999F) * float{Size - 1};
        const glm::ivec2 corner(place);
        const glm::vec2 t = glm::fract(place);
        const glm::vec3* row = &values_[corner.y * Size + corner.x];
        return glm::mix(glm::mix(row[0], row[1], t.x), glm::mix(row[Size], row[Size + 1], t.x), t.y);
    }

private:
    std::array<glm::vec3, std::size_t{Size} * Size> values_{};
};

/// Light scattered twice or more, taken as isotropic and summed as a geometric series (section 5.5).
glm::vec3 multiple_scattering(const AirTable<40>& direct, float radius_km, float sun_height) {
    constexpr int rays = 16;
    const glm::vec3 sun = direction_of(sun_height, 0);
    glm::vec3 second(0);
    glm::vec3 returned(0);
    for (int ray = 0; ray < rays; ++ray) {
        const auto index = static_cast<float>(ray);
        const glm::vec3 direction = direction_of(1 - (2 * index + 1) / rays, 2.39996F * index);
        const glm::vec3 through =
            march(radius_km, direction, 10, [&](glm::vec3 point, const Medium& medium, glm::vec3 weight) {
                const glm::vec3 scattered = (medium.rayleigh + medium.mie) * weight;
                second += scattered * direct.at(point, sun) / (4 * pi_f);
                returned += scattered;
            });
        if (meets_ground(radius_km, direction.y)) {
            second += through * direct.at({0, ground_km, 0}, sun) *
                      (std::max(sun_height, 0.0F) * ground_albedo / pi_f);
        }
    }
    return second / (float{rays} - returned);
}

glm::vec3 radiance(float radius_km, glm::vec3 direction, glm::vec3 sun) {
    static const AirTable<40> direct(sunlight);
    static const AirTable<16> multiple(
        [](float radius, float height) { return multiple_scattering(direct, radius, height); });
    const float cosine = glm::dot(direction, sun);
    const float rayleigh_phase = 3 / (16 * pi_f) * (1 + cosine * cosine);
    constexpr float g = 0.78F; // Henyey-Greenstein
    const float mie_phase = (1 - g * g) / (4 * pi_f * std::pow(1 + g * g - 2 * g * cosine, 1.5F));
    glm::vec3 sum(0);
    march(radius_km, direction, 20, [&](glm::vec3 point, const Medium& medium, glm::vec3 weight) {
        sum += weight * (direct.at(point, sun) * (medium.rayleigh * rayleigh_phase + medium.mie * mie_phase) +
                         multiple.at(point, sun) * (medium.rayleigh + medium.mie));
    });
    return sum;
}

/// The share of a table's 0 to 1 that entry `index` stands for, when entries lie at squares.
float squared_span(int index, int count) {
    const auto edge = [&](float offset) {
        const float t =
            std::clamp((static_cast<float>(index) + offset) / static_cast<float>(count - 1), 0.0F, 1.0F);
        return t * t;
    };
    return edge(0.5F) - edge(-0.5F);
}

Sky march_sky(float sun_height, float altitude_m, Facing facing) {
    const float radius_km = ground_km + std::clamp(altitude_m / 1000, 0.05F, 8.0F);
    const glm::vec3 sun = direction_of(sun_height, facing == Facing::sun ? 0 : pi_f);
    Sky sky;
    // The last degree fades the sun out, as its disc sinks behind the horizon.
    sky.sun_irradiance = sunlight(radius_km, sun_height) * glm::smoothstep(-0.01F, 0.01F, sun_height);
    sky.cloud_sun_irradiance = sunlight(radius_km + cloud_height_m / 1000, sun_height);
    constexpr int haze_row = 10; // 6 degrees up: the few km of air before a hill are bluer than the horizon
    for (int j = 0; j < Sky::rows; ++j) {
        for (int i = 0; i < Sky::columns; ++i) {
            const float u = static_cast<float>(i) / (Sky::columns - 1);
            const float v = static_cast<float>(j) / (Sky::rows - 1);
            const glm::vec3 light = sky_gain * radiance(radius_km, direction_of(v * v, pi_f * u * u), sun);
            sky.table.push_back(light);
            const glm::vec3 share = light * squared_span(i, Sky::columns);
            sky.irradiance += share * (2 * pi_f * v * v * squared_span(j, Sky::rows));
            sky.haze += j == haze_row ? share : glm::vec3(0);
        }
    }
    return sky;
}

} // namespace

// A sky takes milliseconds, and a frame mostly asks for those of the frame before.
Sky compute_sky(float sun_height, float altitude_m, Facing facing) {
    constexpr std::size_t most_kept = 6; // a night needs two, now and at the start
    using Entry = std::pair<std::tuple<float, float, Facing>, Sky>;
    static std::mutex mutex;
    static std::list<Entry> kept; // the last used first
    const std::tuple key(sun_height, altitude_m, facing);
    const std::scoped_lock lock(mutex);
    if (const auto found = std::ranges::find(kept, key, &Entry::first); found != kept.end()) {
        kept.splice(kept.begin(), kept, found);
    } else {
        kept.emplace_front(key, march_sky(sun_height, altitude_m, facing));
        kept.resize(std::min(kept.size(), most_kept));
    }
    return kept.front().second;
}

} // namespace tarn::stage
