// A world's falls in a tree of boxes, and what queries ask of them.
#pragma once

#include "core/math.hpp"

#include <tarn/query.hpp>

#include <optional>
#include <vector>

namespace tarn {

class FallTree {
public:
    FallTree() = default;
    explicit FallTree(const WorldInfo& info);

    /// The first sheet within reach. `info` is the tree's own, and `direction` has length 1.
    [[nodiscard]] RayHit cast(const WorldInfo& info, glm::dvec3 origin, glm::dvec3 direction,
                              double reach_m) const;

    /// Gives the points that are in a sheet its velocity. `out` has the answers for the lying water.
    void add_motion(const WorldInfo& info, std::span<const DVec3> points, std::span<MotionSample> out) const;

    [[nodiscard]] std::size_t bytes() const { return std::span(nodes_).size_bytes(); }

private:
    /// They lie depth first, so a node's children follow it. A leaf has one fall.
    struct Node {
        glm::dvec3 low{}, high{};
        std::uint32_t size = 1; // with all the nodes under it
        std::uint32_t fall = 0;
    };

    void add_nodes(std::span<Node> leaves);

    /// Calls `visit` for each leaf whose box `meets`, as all the boxes around it do.
    template <class Meets, class Visit>
    void search(const Meets& meets, const Visit& visit) const;

    std::vector<Node> nodes_;
};

} // namespace tarn
