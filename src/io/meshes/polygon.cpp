#include "io/meshes/polygon.hpp"

#include <fmt/core.h>

#include <cmath>

namespace tarn::io::gltf {
namespace {

/// Always from the lower end, so that two triangles cut the edge that they share at the same point.
Corner crossing(const Corner& low, const Corner& high, double limit) {
    const double share = (limit - low.value) / (high.value - low.value);
    const auto mixed = [&](double from, double to) { return static_cast<float>(from + (to - from) * share); };
    const auto mixed_3 = [&](Vec3 from, Vec3 to) {
        return Vec3{mixed(from.x, to.x), mixed(from.y, to.y), mixed(from.z, to.z)};
    };
    const ModelVertex& from = low.vertex;
    const ModelVertex& to = high.vertex;
    const Vec3 normal = mixed_3(from.normal, to.normal);
    const float length = std::hypot(normal.x, normal.y, normal.z);
    return {
        {.position = mixed_3(from.position, to.position),
         .normal = length > 0 ? Vec3{normal.x / length, normal.y / length, normal.z / length} : from.normal,
         .uv = {mixed(from.uv.x, to.uv.x), mixed(from.uv.y, to.uv.y)},
         .color = mixed_3(from.color, to.color)},
        limit};
}

} // namespace

Error too_many_triangles() {
    return {fmt::format("has more than {} triangles; simplify it", most_triangles)};
}

Polygon cut_below(Polygon& polygon, double limit) {
    Polygon below;
    Polygon rest;
    for (std::size_t at = 0; at < polygon.size(); ++at) {
        const Corner& from = polygon[at];
        const Corner& to = polygon[(at + 1) % polygon.size()];
        if (from.value <= limit) {
            below.push_back(from);
        }
        if (from.value >= limit) {
            rest.push_back(from);
        }
        if ((from.value < limit && to.value > limit) || (from.value > limit && to.value < limit)) {
            below.push_back(from.value < limit ? crossing(from, to, limit) : crossing(to, from, limit));
            rest.push_back(below.back());
        }
    }
    polygon = std::move(rest);
    return below;
}

void add_triangles(const Polygon& polygon, std::vector<ModelVertex>& vertices) {
    for (std::size_t last = 2; last < polygon.size(); ++last) {
        vertices.insert(vertices.end(), {polygon[0].vertex, polygon[last - 1].vertex, polygon[last].vertex});
    }
}

} // namespace tarn::io::gltf
