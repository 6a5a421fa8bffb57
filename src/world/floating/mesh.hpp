// What solids and floaters share: triangles, and poses in glm's terms.
#pragma once

#include "core/math.hpp"

#include <tarn/floating.hpp>

#include <glm/gtc/quaternion.hpp>

#include <map>

namespace tarn::floating {

using Corners = std::array<glm::dvec3, 3>; // anticlockwise from outside
using Face = std::array<std::uint32_t, 3>; // likewise, by number

/// Points outwards, and is as long as the area.
inline glm::dvec3 area_vector(const Corners& corners) {
    return glm::cross(corners[1] - corners[0], corners[2] - corners[0]) / 2.0;
}

/// Of the tetrahedron between a triangle and the origin. Over a closed mesh they sum to its volume.
inline double cone_volume(const Corners& corners) {
    return glm::dot(corners[0], area_vector(corners)) / 3;
}

inline glm::dquat rotation_of(const Pose& pose) {
    const auto [x, y, z, w] = pose.rotation;
    return glm::normalize(glm::dquat(w, x, y, z));
}

/// Gives vertices at the same place the same number.
struct Welder {
    std::map<std::array<double, 3>, std::uint32_t> numbers;
    std::vector<glm::dvec3> vertices;

    std::uint32_t number(glm::dvec3 vertex) {
        const auto [entry, added] =
            numbers.try_emplace({vertex.x, vertex.y, vertex.z}, static_cast<std::uint32_t>(vertices.size()));
        if (added) {
            vertices.push_back(vertex);
        }
        return entry->second;
    }

    Face face(const Corners& corners) { return {number(corners[0]), number(corners[1]), number(corners[2])}; }
};

} // namespace tarn::floating
