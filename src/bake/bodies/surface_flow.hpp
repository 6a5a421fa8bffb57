// How the water of an artist's mesh moves: its current, its white water and its falls.
#pragma once

#include "bake/bodies/shape.hpp"

namespace tarn {

/// A place on a mesh, seen from above.
struct MeshPlace {
    std::uint32_t first = 0; // its triangle's first vertex
    glm::dvec3 shares{};
    double level_m = 0;
};

class SurfaceMotion {
public:
    SurfaceMotion(const BakeGround& ground, const Surface& surface);

    [[nodiscard]] bool flows() const { return !slopes_.empty(); }

    /// Whether the triangle from this vertex is too steep for flowing water to lie on.
    [[nodiscard]] bool is_fall(std::size_t first) const;

    /// Sets the flow and the white water, where the water is `depth_m` deep.
    void move(const MeshPlace& on_mesh, glm::dvec2 place, double depth_m, ShapeSample& water) const;

    [[nodiscard]] glm::dvec2 mean_flow_mps() const;
    [[nodiscard]] const std::vector<Fall>& falls() const { return falls_; }

private:
    [[nodiscard]] glm::dvec2 flow_at(const MeshPlace& on_mesh, double depth_m) const;
    void find_falls(const BakeGround& ground, std::span<const std::uint32_t> welded);

    const Surface& surface_;
    std::vector<glm::dvec2> slopes_; // downhill, at each vertex
    std::vector<Fall> falls_;
    Segments feet_; // where each of those lands
    double longest_churn_m_ = 0;
};

} // namespace tarn
