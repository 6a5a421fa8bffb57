#include "golden/scenery.hpp"

#include "core/noise.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

namespace tarn::test {
namespace {

constexpr double far_m = 3000;
const glm::vec3 mean_sky{0.25F, 0.35F, 0.55F};
const glm::vec3 sunlight{1, 0.95F, 0.85F};
const glm::vec3 fog_color{0.8F, 0.72F, 0.65F};

struct Hit {
    double distance_m = far_m;
    glm::dvec3 normal{};
    glm::vec3 albedo{};
};

/// It has clouds, and is warmer in the east, so that a mirror that faces the wrong way shows.
glm::vec3 sky_towards(glm::dvec3 direction) {
    const auto up = static_cast<float>(std::abs(direction.y));
    const glm::vec3 low =
        glm::vec3(0.7F, 0.8F, 0.95F) + glm::vec3(0.2F, 0, -0.2F) * static_cast<float>(direction.x);
    const glm::vec3 clear = glm::mix(low, glm::vec3(0.1F, 0.25F, 0.7F), std::sqrt(up));
    const double cloud = value_noise(1, 2.0 * glm::dvec2(direction.x, direction.z) / (up + 0.3));
    return glm::mix(clear, glm::vec3(1.2F), static_cast<float>(glm::smoothstep(0.2, 0.9, cloud)));
}

Hit first_box(const Scenery& scenery, glm::dvec3 from, glm::dvec3 direction) {
    Hit hit;
    for (const Box& box : scenery.boxes) {
        const glm::dvec3 enters = glm::min((box.low - from) / direction, (box.high - from) / direction);
        const glm::dvec3 leaves = glm::max((box.low - from) / direction, (box.high - from) / direction);
        const double in = std::max({enters.x, enters.y, enters.z});
        if (in > 0 && in < std::min({leaves.x, leaves.y, leaves.z, hit.distance_m})) {
            hit = {in, -glm::sign(direction) * glm::step(in, enters), box.albedo};
        }
    }
    return hit;
}

Hit first_ground(const Scenery& scenery, double top_m, glm::dvec3 from, glm::dvec3 direction) {
    const auto clearance_m = [&](glm::dvec3 point) {
        return point.y - scenery.ground.height_at({point.x, point.z});
    };
    double clear = 0;
    double blocked = 0;
    for (double gap = clearance_m(from); gap > 0; gap = clearance_m(from + direction * blocked)) {
        if (blocked > far_m || (direction.y >= 0 && from.y + direction.y * blocked > top_m)) {
            return {};
        }
        clear = blocked;
        blocked += std::max(0.3 * gap, 0.05 + 0.02 * blocked);
    }
    for (int halving = 0; halving < 16; ++halving) {
        const double middle = (clear + blocked) / 2;
        (clearance_m(from + direction * middle) > 0 ? clear : blocked) = middle;
    }
    const glm::dvec3 point = from + direction * blocked;
    const auto rise = [&](glm::dvec3 step) { return clearance_m(point + step) - clearance_m(point - step); };
    const double squares = std::sin(pi * point.x) * std::sin(pi * point.z);
    const double dark =
        glm::mix(glm::smoothstep(-0.15, 0.15, squares), 0.5, glm::smoothstep(10.0, 30.0, blocked));
    return {blocked, glm::normalize(glm::dvec3(rise({0.25, 0, 0}), 0.5, rise({0, 0, 0.25}))),
            scenery.albedo * (1 - scenery.chequer * static_cast<float>(dark))};
}

void add_shadow_map(const Scenery& scenery, Take& take) {
    constexpr double half_m = 16;
    constexpr double reach_m = 50; // either way from the target
    const glm::dmat4 map_from_world =
        glm::orthoRH_ZO(-3 * half_m, half_m, -3 * half_m, half_m, -reach_m, reach_m) *
        glm::lookAt(take.target, take.target - scenery.to_sun, {0, 1, 0});
    const glm::dmat4 world_from_map = glm::inverse(map_from_world);
    take.frame.sun.shadow_from_camera = to_api(glm::mat4(glm::translate(map_from_world, take.eye)));
    take.shadow_depths.resize(std::size_t{shadow_side} * shadow_side);
    for (int texel = 0; float& depth : take.shadow_depths) {
        const glm::dvec2 place =
            (glm::dvec2(glm::ivec2(texel % shadow_side, texel / shadow_side)) + 0.5) / double{shadow_side};
        const Hit hit = first_box(scenery, world_from_map * glm::dvec4(place, 0, 1), -scenery.to_sun);
        depth = static_cast<float>(std::min(hit.distance_m / (2 * reach_m), 1.0));
        ++texel;
    }
}

} // namespace

Terrain level_ground(double y) {
    return terrain_of(2, 1, [=](double, double) { return y; });
}

Terrain carved_ground(const Terrain& terrain, const Snapshot& world) {
    constexpr double cell_m = 0.5;
    return terrain_of(static_cast<int>(terrain.size_m().x / cell_m), cell_m, [&](double x, double z) {
        const Xz place{x, z};
        GroundSample carved;
        must(sample_ground(world, {&place, 1}, {&carved, 1}));
        return glm::mix(terrain.height_at(place), double{carved.height_m}, carved.weight);
    });
}

Take set_in(const Scenery& scenery, Take take) {
    const auto kept = std::make_shared<Scenery>(scenery);
    kept->to_sun = glm::normalize(scenery.to_sun);
    take.sky = scenery.sky * mean_sky;
    take.frame.sun = {to_api(glm::vec3(kept->to_sun)), to_api(scenery.sun * sunlight)};
    if (scenery.fog_end_m > 0) {
        take.frame.fog = {.FogColor = {fog_color.r, fog_color.g, fog_color.b, 1},
                          .FogEnvironmentalStart = 0,
                          .FogEnvironmentalEnd = scenery.fog_end_m};
    }
    if (scenery.shadow_map) {
        add_shadow_map(*kept, take);
    }
    take.surroundings = [kept](glm::dvec3 direction) { return kept->sky * sky_towards(direction); };
    const bool has_ground = !scenery.ground.heights_m.empty();
    const double top_m = has_ground ? std::ranges::max(scenery.ground.heights_m) : 0;
    take.scene = [kept, has_ground, top_m](const Ray& ray) {
        const glm::dvec3 from = to_glm(ray.origin);
        const glm::dvec3 direction = to_glm(ray.direction);
        const Hit ground = has_ground ? first_ground(*kept, top_m, from, direction) : Hit{};
        const Hit hit = std::ranges::min(ground, first_box(*kept, from, direction), {}, &Hit::distance_m);
        const auto fogged = [&](glm::vec3 radiance) {
            const double share = kept->fog_end_m > 0 ? std::min(hit.distance_m / kept->fog_end_m, 1.0) : 0;
            return glm::mix(radiance, fog_color, static_cast<float>(share));
        };
        if (hit.distance_m >= far_m) {
            return Opaque{fogged(kept->sky * sky_towards(direction))};
        }
        const auto facing = static_cast<float>(std::max(glm::dot(hit.normal, kept->to_sun), 0.0) / pi);
        return Opaque{fogged(hit.albedo * (kept->sky * mean_sky + kept->sun * facing * sunlight)),
                      hit.distance_m};
    };
    return take;
}

} // namespace tarn::test
