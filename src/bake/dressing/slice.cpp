#include "bake/dressing/slice.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

constexpr int most_pieces = 64;      // of a side, when finding which of it is exposed
constexpr double piece_grains = 16;  // and the length of one, short of that
constexpr double nudge_cells = 1e-4; // a face through the middles of cells must count on one side only

/// For each outline, the number of its group. Outlines whose boxes touch are in one.
std::vector<std::uint32_t> groups_of(std::span<const CutOutline> outlines, double grain) {
    std::vector<Segment> diagonals;
    diagonals.reserve(outlines.size());
    for (std::uint32_t number = 0; number < outlines.size(); ++number) {
        diagonals.push_back({outlines[number].box.low, outlines[number].box.high, number});
    }
    const Segments boxes(std::move(diagonals));
    constexpr std::uint32_t none = 0xFFFFFFFF;
    std::vector<std::uint32_t> groups(outlines.size(), none);
    for (std::uint32_t first = 0, count = 0; first < outlines.size(); ++first) {
        if (groups[first] != none) {
            continue;
        }
        groups[first] = count++;
        for (std::vector pending{first}; !pending.empty();) {
            const Box box = outlines[pending.back()].box.grown(grain);
            pending.pop_back();
            for (const std::uint32_t other : boxes.meeting(box)) {
                if (groups[other] == none) {
                    groups[other] = groups[first];
                    pending.push_back(other);
                }
            }
        }
    }
    return groups;
}

bool crosses(const Segment& line, glm::dvec2 from, glm::dvec2 to) {
    return (turn(from, to, line.from) > 0) != (turn(from, to, line.to) > 0) &&
           (turn(line.from, line.to, from) > 0) != (turn(line.from, line.to, to) > 0);
}

} // namespace

Slice::Lines::Lines(std::vector<Segment> segments) : list(segments) {
    for (std::uint32_t number = 0; Segment & segment : segments) {
        segment.number = number++;
    }
    tree = Segments(std::move(segments));
}

Slice::Slice(std::span<const CutOutline> outlines, double grain) {
    const std::vector<std::uint32_t> groups = groups_of(outlines, grain);
    std::vector<Segment> rings;
    std::vector<Segment> sides;
    std::vector<int> outline_counts;
    for (std::size_t number = 0; const CutOutline& outline : outlines) {
        const std::uint32_t group = groups[number++];
        parts_.resize(std::max<std::size_t>(parts_.size(), group + 1));
        outline_counts.resize(parts_.size());
        ++outline_counts[group];
        Part& part = parts_[group];
        part.box.add(outline.box);
        part.area += outline.area;
        for (std::size_t at = 1; at < outline.points.size(); ++at) {
            sides.push_back({outline.points[at - 1], outline.points[at], group});
            part.perimeter += glm::distance(sides.back().from, sides.back().to);
            if (outline.is_ring()) {
                rings.push_back(sides.back());
            }
        }
    }
    std::vector<Segment> diagonals;
    for (std::uint32_t number = 0; Part & part : parts_) {
        part.area = std::abs(part.area);
        diagonals.push_back({part.box.low, part.box.high, number++});
    }
    part_boxes_ = Segments(std::move(diagonals));
    rings_ = Lines(std::move(rings));
    std::vector<Segment> edges;
    for (const Segment& side : sides) {
        if (outline_counts[side.number] > 1 && parts_[side.number].area > 0) {
            add_exposed(side, grain, edges);
        } else {
            edges.push_back(side);
        }
    }
    edges_ = Lines(std::move(edges));
}

/// Adds the stretches of `side` that are not solid on both sides, as the joints between blocks are.
void Slice::add_exposed(const Segment& side, double grain, std::vector<Segment>& edges) const {
    const glm::dvec2 run = side.to - side.from;
    const double length = glm::length(run);
    if (length == 0) {
        return;
    }
    const glm::dvec2 aside = glm::dvec2(-run.y, run.x) * (2 * grain / length);
    const auto pieces =
        static_cast<int>(std::min<double>(std::ceil(length / (piece_grains * grain)), most_pieces));
    const auto along = [&](double piece) { return side.from + run * (piece / pieces); };
    bool follows = false;
    for (int piece = 0; piece < pieces; ++piece) {
        const bool exposed = !holds(along(piece + 0.5) + aside) || !holds(along(piece + 0.5) - aside);
        if (exposed && follows) {
            edges.back().to = along(piece + 1);
        } else if (exposed) {
            edges.push_back({along(piece), along(piece + 1), side.number});
        }
        follows = exposed;
    }
}

/// By the winding number, so that solids may overlap and a ring that faces inwards is a hole.
bool Slice::holds(glm::dvec2 place, double least_size) const {
    for (const std::uint32_t number : part_boxes_.meeting({place, place})) {
        const Part& part = parts_[number];
        if (part.size() < least_size) {
            continue;
        }
        // The ray leaves by the part's narrow side, where it meets fewest lines.
        const int along = part.box.high.x - part.box.low.x < part.box.high.y - part.box.low.y ? 0 : 1;
        glm::dvec2 beyond = place;
        beyond[along] = part.box.high[along];
        int winding = 0;
        for (const std::uint32_t met : rings_.tree.meeting({place, beyond})) {
            const Segment& side = rings_.list[met];
            const bool rises = side.to[1 - along] > place[1 - along];
            const bool ahead = (turn(side.from, side.to, place) > 0) == (rises == (along == 0));
            if (side.number == number && rises != (side.from[1 - along] > place[1 - along]) && ahead) {
                winding += rises ? 1 : -1;
            }
        }
        if (winding != 0) {
            return true;
        }
    }
    return false;
}

std::optional<Slice::Edge> Slice::edge_near(glm::dvec2 place, double reach) const {
    const bool inside = part_boxes_.bounds().distance_squared(place) == 0 && holds(place);
    const auto nearest = edges_.tree.nearest(place, reach);
    if (!nearest) {
        return inside ? std::optional(Edge{-reach, {}, reach}) : std::nullopt;
    }
    const Segment& edge = edges_.list[nearest->number];
    const Part& part = parts_[edge.number];
    const double radius = part.area > 0 ? 2 * part.area / part.perimeter : 0;
    if (inside || nearest->distance == 0) {
        return Edge{0 - nearest->distance, {}, radius};
    }
    return Edge{nearest->distance, (place - glm::mix(edge.from, edge.to, nearest->share)) / nearest->distance,
                radius};
}

/// Whether a wall between two open cells is nearer to this one.
bool Slice::is_walled(glm::dvec2 middle, glm::dvec2 step) const {
    const double cell = glm::length(step);
    const std::vector<std::uint32_t> nearby = edges_.tree.meeting(Box::around(middle, cell / 2));
    for (int side = 0; side < 4; ++side, step = {-step.y, step.x}) {
        const auto is_between = [&](std::uint32_t number) {
            const Segment& edge = edges_.list[number];
            return parts_[edge.number].size() >= cell && crosses(edge, middle, middle + step / 2.0);
        };
        if (std::ranges::any_of(nearby, is_between) && !holds(middle + step, cell)) {
            return true;
        }
    }
    return false;
}

double Slice::closed_share(glm::dvec2 middle, glm::dvec2 step) const {
    const double cell = glm::length(step);
    middle += nudge_cells * cell * glm::dvec2(0.8, 0.6);
    const Box square = Box::around(middle, cell / 2);
    double area = 0;
    bool meets_large = false;
    for (const std::uint32_t number : part_boxes_.meeting(square)) {
        const Part& part = parts_[number];
        if (part.size() >= cell) {
            meets_large = true;
        } else if (part.area > 0) {
            const glm::dvec2 within =
                (glm::min(part.box.high, square.high) - glm::max(part.box.low, square.low)) /
                (part.box.high - part.box.low);
            area += part.area * within.x * within.y;
        }
    }
    return meets_large && (holds(middle, cell) || is_walled(middle, step))
               ? 1
               : std::min(area / (cell * cell), 1.0);
}

} // namespace tarn
