// What a mesh fills of one level plane, in the mesh's own units.
#pragma once

#include "bake/dressing/outlines.hpp"

namespace tarn {

class Slice {
public:
    Slice(std::span<const CutOutline> outlines, double grain);

    struct Edge {
        double distance = 0;   // negative inside
        glm::dvec2 outwards{}; // towards the place, of length 1; 0 inside
        double radius = 0;     // about half the thickness of the part that it bounds
    };

    /// The nearest that is closer than `reach`. Deeper inside than that, one at `reach`.
    [[nodiscard]] std::optional<Edge> edge_near(glm::dvec2 place, double reach) const;

    /// How much is closed to water of the cell around `middle`, from 0 to 1. `step` leads to the next cell.
    /// A part as large as a cell closes whole cells, in a row without leaks however thin it is. A smaller one
    /// takes only its area, so that a row of posts is no wall.
    [[nodiscard]] double closed_share(glm::dvec2 middle, glm::dvec2 step) const;

private:
    /// Outlines that touch: a pier, a post, or a wall with all its bricks.
    struct Part {
        Box box{};
        double area = 0;
        double perimeter = 0;

        [[nodiscard]] double size() const { return glm::max(box.high.x - box.low.x, box.high.y - box.low.y); }
    };

    /// Segments that are numbered by their parts.
    struct Lines {
        Lines() = default;
        explicit Lines(std::vector<Segment> segments);

        std::vector<Segment> list;
        Segments tree; // numbered by their places in the list
    };

    [[nodiscard]] bool holds(glm::dvec2 place, double least_size = 0) const;
    void add_exposed(const Segment& side, double grain, std::vector<Segment>& edges) const;
    [[nodiscard]] bool is_walled(glm::dvec2 middle, glm::dvec2 step) const;

    std::vector<Part> parts_;
    Segments part_boxes_;
    Lines rings_;
    Lines edges_; // of rings and sheets, without what lies inside a solid
};

} // namespace tarn
