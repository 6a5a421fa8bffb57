// Joins the loose cuts that a level plane makes through a mesh into outlines.
#pragma once

#include "bake/bodies/segments.hpp"

namespace tarn {

struct CutOutline {
    std::vector<glm::dvec2> points{}; // a ring repeats its first
    Box box{};
    double area = 0; // of a ring; its sign says which way its faces look

    [[nodiscard]] bool is_ring() const { return points.front() == points.back(); }
};

/// Rings around what is solid or hollow, and open lines for sheets. The mesh may have cracks up to `grain`,
/// and faces that are missing, doubled or turned over. Detail under `grain` is dropped.
std::vector<CutOutline> join_cuts(std::span<const Segment> cuts, double grain);

} // namespace tarn
