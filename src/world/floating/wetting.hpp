// Finds the water round a body's skin, and cuts the skin where that water ends or steps.
#pragma once

#include "world/floating/rigid.hpp"
#include "world/floating/shape.hpp"

namespace tarn::floating {

/// The water near one vertex. Places and heights are measured from where the host has the centre of mass.
struct Column {
    glm::dvec2 place{};
    double surface_m = 0;
    glm::dvec2 slope{};
    double bed_m = 0;
    glm::dvec3 velocity_mps{};
    glm::dvec3 acceleration_mps2{};

    /// Negative above the water.
    [[nodiscard]] double depth_m(glm::dvec3 point) const {
        return surface_m + glm::dot(slope, glm::dvec2(point.x, point.z) - place) - point.y;
    }
};

/// Its memory is all taken when it is made.
class Wetting {
public:
    explicit Wetting(const Shape& shape);

    /// False if the body can meet no water within the step; nothing but `approximate` is then set.
    bool sample(const Shape& shape, const Snapshot& world, double time_s, double step_s,
                const BodyMotion& motion, double reach_m);

    [[nodiscard]] bool approximate() const { return approximate_; }
    /// In the body's space: the shape's, and then those of the cuts.
    [[nodiscard]] std::span<const glm::dvec3> vertices() const { return {vertices_.data(), vertex_count_}; }
    /// Those that are over or under water, each in one water only.
    [[nodiscard]] std::span<const Panel> panels() const { return {panels_.data(), panel_count_}; }
    /// For each vertex, at the start of the step and at its end.
    [[nodiscard]] std::span<const Column> now() const { return {now_.data(), vertex_count_}; }
    [[nodiscard]] std::span<const Column> later() const { return {later_.data(), vertex_count_}; }

private:
    class Placer;

    void cut_edges(const Shape& shape, const Snapshot& world, const Placer& placer);
    void cut_panel(const Shape& shape, std::size_t number);
    void add_panel(Face corners, double entrained_m);
    void follow_the_water(const Snapshot& world, double time_s, double step_s, glm::dvec3 centre);
    void follow_the_body(const Snapshot& world, double time_s, double step_s, const BodyMotion& motion);
    void sample_moved(const Snapshot& world, double time_s);
    void share_motion_with_cuts(const Shape& shape);

    bool approximate_ = false;
    std::size_t vertex_count_ = 0;
    std::size_t panel_count_ = 0;
    std::vector<glm::dvec3> vertices_;
    std::vector<Panel> panels_;
    std::vector<std::uint32_t>
        cuts_; // for each edge: the first of two vertices on either side of its cut, or 0
    std::vector<Column> now_;
    std::vector<Column> later_;
    // For each vertex.
    std::vector<DVec3> points_; // in world space
    std::vector<DVec3> probes_; // above or below those, at the height that chooses the layer
    std::vector<DVec3> moved_points_;
    std::vector<DVec3> moved_probes_;
    std::vector<SurfaceSample> stills_;
    std::vector<SurfaceSample> moved_stills_;
    std::vector<MotionSample> samples_;
};

} // namespace tarn::floating
