#include "world/floating/shape.hpp"

#include "core/try.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tarn::floating {
namespace {

void measure(Shape& shape, std::span<const Corners> skin) {
    glm::dvec3 first_m4{};
    glm::dmat3 second_m5(0);
    for (const Corners& corners : skin) {
        const auto& [a, b, c] = corners;
        const double cone_m3 = cone_volume(corners);
        shape.volume_m3 += cone_m3;
        shape.area_m2 += glm::length(area_vector(corners));
        shape.radius_m = std::max({shape.radius_m, glm::length(a), glm::length(b), glm::length(c)});
        first_m4 += cone_m3 / 4 * (a + b + c);
        for (const glm::dvec3& point : {a, b, c, a + b + c}) {
            second_m5 += glm::outerProduct(point, point) * (cone_m3 / 20);
        }
    }
    shape.centroid = first_m4 / shape.volume_m3;
    // The floor keeps rounding from flattening a needle altogether.
    shape.spread_m2 = second_m5 / shape.volume_m3 - glm::outerProduct(shape.centroid, shape.centroid) +
                      glm::dmat3(1e-10 * shape.radius_m * shape.radius_m);
}

/// In potential flow, a sphere, a disc, a long cylinder and a long strip each take along a layer about as
/// thick as the area of their outline over its perimeter. The outline here is that of the box with the body's
/// spread.
double entrained_m(const Shape& shape, glm::dvec3 normal) {
    constexpr double fit = 1.1; // to those four and a cube
    const glm::dmat3& spread = shape.spread_m2;
    const double determinant = glm::determinant(spread);
    // Of the standard deviations across the normal. A box's sides are the root of 12 times those.
    const double product_m2 = std::sqrt(determinant * glm::dot(normal, glm::inverse(spread) * normal));
    const double squares_m2 = spread[0][0] + spread[1][1] + spread[2][2] - glm::dot(normal, spread * normal);
    const double thickness_m = std::sqrt(3.0) * product_m2 / std::sqrt(squares_m2 + 2 * product_m2);
    // Water passes between the floats of a catamaran, which fill little of their box.
    const double fullness = std::min(shape.volume_m3 / std::sqrt(12 * 12 * 12 * determinant), 1.0);
    return fit * thickness_m * fullness;
}

/// Both faces of a long edge come to split it at its middle, so the mesh stays closed.
Result<void> split(Shape& shape, std::span<const Corners> skin, double spacing_m) {
    Welder welder;
    std::vector<Panel> waiting;
    for (const Corners& corners : skin) {
        const glm::dvec3 area = area_vector(corners);
        if (const double area_m2 = glm::length(area); area_m2 > 0) {
            waiting.push_back({welder.face(corners), entrained_m(shape, area / area_m2)});
            shape.mean_entrained_m += waiting.back().entrained_m * area_m2 / shape.area_m2;
        }
    }
    while (!waiting.empty()) {
        auto [face, thickness_m] = waiting.back();
        waiting.pop_back();
        const std::array corners{welder.vertices[face[0]], welder.vertices[face[1]],
                                 welder.vertices[face[2]]};
        const std::array lengths_m{glm::distance(corners[0], corners[1]),
                                   glm::distance(corners[1], corners[2]),
                                   glm::distance(corners[2], corners[0])};
        const auto longest = std::ranges::max_element(lengths_m) - lengths_m.begin();
        if (lengths_m[longest] <= spacing_m) {
            shape.panels.push_back({face, thickness_m});
            continue;
        }
        if (shape.panels.size() + waiting.size() >= most_solid_triangles) {
            return Error{fmt::format("is {} m, which makes more than {} triangles; use a larger spacing",
                                     spacing_m, most_solid_triangles),
                         "", 0, "spacing_m"};
        }
        const std::uint32_t middle = welder.number((corners[longest] + corners[(longest + 1) % 3]) / 2.0);
        std::ranges::rotate(face, face.begin() + longest);
        waiting.push_back({{face[0], middle, face[2]}, thickness_m});
        waiting.push_back({{middle, face[1], face[2]}, thickness_m});
    }
    shape.vertices = std::move(welder.vertices);
    return {};
}

/// With vertices at its corners alone, a small box would miss much of the waves that are a few times its
/// length.
double spacing_for(const Shape& shape, std::size_t triangles, const FloaterDesc& desc) {
    constexpr std::size_t few_triangles = 100;
    constexpr double finest_m = 0.09; // a quarter of the shortest wave
    return triangles < few_triangles ? std::min(desc.spacing_m, std::max(shape.radius_m, finest_m))
                                     : desc.spacing_m;
}

void number_edges(Shape& shape) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> numbers;
    for (const Panel& panel : shape.panels) {
        Face& edges = shape.edges_of_panels.emplace_back();
        for (int edge = 0; edge < 3; ++edge) {
            const auto [entry, added] =
                numbers.try_emplace(std::minmax(panel.corners[edge], panel.corners[(edge + 1) % 3]),
                                    static_cast<std::uint32_t>(shape.edges.size()));
            if (added) {
                shape.edges.push_back({entry->first.first, entry->first.second});
            }
            edges[edge] = entry->second;
        }
    }
}

} // namespace

Result<Shape> Shape::create(std::span<const DVec3> skin, const FloaterDesc& desc) {
    std::vector<Corners> triangles;
    for (std::size_t at = 0; at < skin.size(); at += 3) {
        triangles.push_back({to_glm(skin[at]), to_glm(skin[at + 1]), to_glm(skin[at + 2])});
    }
    Shape shape;
    measure(shape, triangles);
    TARN_TRY(split(shape, triangles, spacing_for(shape, triangles.size(), desc)));
    number_edges(shape);
    return shape;
}

} // namespace tarn::floating
