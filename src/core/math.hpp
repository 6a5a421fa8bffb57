// glm, and the way between it and the API's plain vectors.
#pragma once

#include <tarn/vectors.hpp>

#include <glm/glm.hpp>

#include <algorithm>
#include <bit>
#include <numbers>

namespace tarn {

inline constexpr double pi = std::numbers::pi;
inline constexpr double gravity_mps2 = 9.81;

inline glm::vec3 to_glm(Vec3 v) {
    return {v.x, v.y, v.z};
}
inline glm::dvec3 to_glm(DVec3 v) {
    return {v.x, v.y, v.z};
}
/// The result's y is world z.
inline glm::dvec2 to_glm(Xz v) {
    return {v.x, v.z};
}
inline glm::mat4 to_glm(const Mat4& m) {
    return std::bit_cast<glm::mat4>(m);
}

inline Vec3 to_api(glm::vec3 v) {
    return {v.x, v.y, v.z};
}
inline DVec3 to_api(glm::dvec3 v) {
    return {v.x, v.y, v.z};
}
inline Xz to_api(glm::dvec2 v) {
    return {v.x, v.y};
}
inline Mat4 to_api(const glm::mat4& m) {
    return std::bit_cast<Mat4>(m);
}

/// The way to `place` from the nearest point of a segment.
inline glm::dvec2 from_segment(glm::dvec2 place, glm::dvec2 from, glm::dvec2 to) {
    const glm::dvec2 way = to - from;
    const double share = way == glm::dvec2() ? 0 : glm::dot(place - from, way) / glm::dot(way, way);
    return place - from - way * std::clamp(share, 0.0, 1.0);
}

/// Rounds towards minus infinity. `divisor` is positive.
constexpr int floor_div(int value, int divisor) {
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

} // namespace tarn
