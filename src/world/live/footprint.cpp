#include "world/live/footprint.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

constexpr double hair = 1e-6; // cells
constexpr double most_cells = 1e9;

glm::ivec2 whole(glm::dvec2 cells) {
    return glm::clamp(cells, -most_cells, most_cells);
}

/// Adds the stretches of the line at `row` that are inside.
void add_stretches(std::span<const glm::dvec2> ring, double row, std::vector<glm::dvec2>& stretches) {
    std::vector<double> crossings;
    for (glm::dvec2 from = ring.back(); const glm::dvec2 to : ring) {
        if ((from.y <= row) != (to.y <= row)) {
            crossings.push_back(from.x + (to.x - from.x) * ((row - from.y) / (to.y - from.y)));
        }
        from = to;
    }
    std::ranges::sort(crossings);
    for (std::size_t at = 0; at + 1 < crossings.size(); at += 2) {
        stretches.emplace_back(crossings[at], crossings[at + 1]);
    }
}

} // namespace

CellFrame::CellFrame(const WorldInfo& info)
    : origin_m(to_glm(info.terrain_origin_m)), cell_m(info.cell_m),
      terrain{{0, 0}, whole(glm::floor(to_glm(info.terrain_size_m) * (1 / cell_m)))} {}

glm::ivec2 CellFrame::nearest(Xz place) const {
    return whole(glm::floor(cells_of(place) + 0.5));
}

CellBox CellFrame::around(std::span<const Xz> places, double margin_m) const {
    CellBox box;
    for (const Xz place : places) {
        box = box.with(whole(glm::floor(cells_of(place) - margin_m / cell_m)))
                  .with(whole(glm::ceil(cells_of(place) + margin_m / cell_m)));
    }
    return box;
}

void for_spans_in(const CellFrame& frame, std::span<const Xz> outline, const CellBox& within,
                  const std::function<bool(CellSpan)>& visit) {
    std::vector<glm::dvec2> ring(outline.size());
    std::ranges::transform(outline, ring.begin(), [&](Xz corner) { return frame.cells_of(corner); });
    const CellBox box = frame.around(outline).within(within);
    std::vector<glm::dvec2> stretches;
    for (int row = box.low.y; row <= box.high.y && !box.empty(); ++row) {
        stretches.clear();
        add_stretches(ring, row - hair, stretches);
        add_stretches(ring, row + hair, stretches);
        std::ranges::sort(stretches, {}, [](glm::dvec2 stretch) { return stretch.x; });
        for (int next = box.low.x; const glm::dvec2 stretch : stretches) {
            constexpr double slack = 1000 * hair;
            const glm::ivec2 ends = whole({std::ceil(stretch.x - slack), std::floor(stretch.y + slack)});
            if (const CellSpan span{row, std::max(ends.x, next), std::min(ends.y, box.high.x)};
                span.first <= span.last) {
                if (!visit(span)) {
                    return;
                }
                next = span.last + 1;
            }
        }
    }
}

void for_cells_in(const CellFrame& frame, std::span<const Xz> outline, const CellBox& within,
                  const std::function<void(glm::ivec2)>& visit) {
    for_spans_in(frame, outline, within, [&](CellSpan span) {
        CellBox{{span.first, span.row}, {span.last, span.row}}.for_each(visit);
        return true;
    });
}

std::vector<CutFace> faces_along(const CellFrame& frame, std::span<const Xz> line, const CellBox& within,
                                 std::span<const GateSetup> gates) {
    constexpr glm::dvec2 nudge(7e-5, 3e-5); // off the cells' own places
    std::vector<glm::dvec2> points;
    for (const Xz point : line) {
        if (const glm::dvec2 place = frame.cells_of(point) - nudge;
            points.empty() || place != points.back()) {
            points.push_back(place);
        }
    }
    if (points.size() > 1 && points.front() != points.back()) {
        const auto overrun_at = [&](Xz end) {
            constexpr double free_cells = 0.75;
            constexpr double joined_cells = 0.02;
            const auto is_here = [&](Xz other) {
                return glm::distance(frame.cells_of(other), frame.cells_of(end)) < joined_cells;
            };
            const auto is_joined = [&](const GateSetup& gate) {
                return gate.points.data() != line.data() &&
                       (is_here(gate.points.front()) || is_here(gate.points.back()));
            };
            return std::ranges::any_of(gates, is_joined) ? joined_cells : free_cells;
        };
        points.front() += overrun_at(line.front()) * glm::normalize(points[0] - points[1]);
        points.back() += overrun_at(line.back()) * glm::normalize(points.back() - points[points.size() - 2]);
    }
    std::vector<CutFace> faces;
    for (std::size_t at = 1; at < points.size(); ++at) {
        const glm::dvec2 from = points[at - 1];
        const glm::dvec2 way = points[at] - from;
        const glm::ivec2 first = glm::max(whole(glm::ceil(glm::min(from, points[at]))), within.low);
        const glm::ivec2 end = glm::min(whole(glm::ceil(glm::max(from, points[at]))), within.high + 1);
        for (const int axis : {0, 1}) {
            const int other = 1 - axis;
            for (int lane = first[other]; lane < end[other]; ++lane) {
                glm::dvec2 cell(lane);
                cell[axis] = std::floor(from[axis] + way[axis] * ((lane - from[other]) / way[other]));
                faces.push_back(
                    {whole(cell), axis, static_cast<float>(std::abs(way[other]) / glm::length(way))});
            }
        }
    }
    return faces;
}

} // namespace tarn
