// What a floater works out once about its body. All of it is in the body's own space.
#pragma once

#include "world/floating/mesh.hpp"

namespace tarn::floating {

/// A triangle of the skin.
struct Panel {
    Face corners{};
    double entrained_m = 0; // the thickness of water that moves with it when it moves face on
};

struct Shape {
    /// `skin` has three vertices for each triangle.
    static Result<Shape> create(std::span<const DVec3> skin, const FloaterDesc& desc);

    std::vector<glm::dvec3> vertices{}; // no further apart than the spacing
    std::vector<Panel> panels{};
    std::vector<std::array<std::uint32_t, 2>> edges{};
    std::vector<Face> edges_of_panels{}; // each from the corner of the same number to the next

    double volume_m3 = 0;
    double area_m2 = 0;
    double radius_m = 0;
    double mean_entrained_m = 0;
    glm::dvec3 centroid{};
    glm::dmat3 spread_m2{}; // the covariance of the volume's points
};

} // namespace tarn::floating
