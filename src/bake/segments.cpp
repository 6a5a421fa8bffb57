#include "bake/segments.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace tarn {
namespace {

constexpr std::uint32_t leaf_size = 4;
constexpr double infinity = std::numeric_limits<double>::infinity();

double cross(glm::dvec2 a, glm::dvec2 b) {
    return a.x * b.y - a.y * b.x;
}

} // namespace

Segments::Segments(std::vector<Segment> segments) : segments_(std::move(segments)) {
    if (!segments_.empty()) {
        build(0, static_cast<std::uint32_t>(segments_.size()));
    }
}

Segments Segments::along(std::span<const glm::dvec2> points) {
    std::vector<Segment> segments;
    for (std::uint32_t at = 0; at + 1 < points.size(); ++at) {
        segments.push_back({points[at], points[at + 1], at});
    }
    return Segments(std::move(segments));
}

void Segments::build(std::uint32_t first, std::uint32_t end) {
    Box box;
    for (std::uint32_t at = first; at < end; ++at) {
        box.add(segments_[at].from);
        box.add(segments_[at].to);
    }
    const std::size_t node = nodes_.size();
    nodes_.push_back({box, first, end});
    if (end - first <= leaf_size) {
        return;
    }
    const int axis = box.high.x - box.low.x > box.high.y - box.low.y ? 0 : 1;
    const std::uint32_t middle = first + (end - first) / 2;
    std::ranges::nth_element(
        segments_.begin() + first, segments_.begin() + middle, segments_.begin() + end, {},
        [axis](const Segment& s) { return std::tuple(s.from[axis] + s.to[axis], s.number); });
    build(first, middle);
    nodes_[node].second_child = static_cast<std::uint32_t>(nodes_.size());
    build(middle, end);
}

/// Visits the segments in every box that costs at most `most_cost`, cheaper boxes first. `visit` may lower
/// it.
template <class Cost, class Visit>
void Segments::walk(const Cost& cost_of, const double& most_cost, const Visit& visit) const {
    struct Pending {
        std::uint32_t node;
        double cost;
    };
    std::array<Pending, 40> stack; // deeper than a balanced tree of 2^32 segments
    std::size_t size = 0;
    if (!nodes_.empty()) {
        stack[size++] = {0, cost_of(nodes_[0].box)};
    }
    while (size > 0) {
        const Pending next = stack[--size];
        const Node& node = nodes_[next.node];
        if (next.cost > most_cost) {
            continue;
        }
        if (node.second_child == 0) {
            std::for_each(segments_.begin() + node.first, segments_.begin() + node.end, visit);
            continue;
        }
        const Pending a{next.node + 1, cost_of(nodes_[next.node + 1].box)};
        const Pending b{node.second_child, cost_of(nodes_[node.second_child].box)};
        stack[size++] = a.cost < b.cost ? b : a;
        stack[size++] = a.cost < b.cost ? a : b;
    }
}

std::optional<Nearest> Segments::nearest(glm::dvec2 point, double reach) const {
    double least = reach * reach;
    std::optional<Nearest> best;
    walk([&](const Box& box) { return box.distance_squared(point); }, least,
         [&](const Segment& segment) {
             const glm::dvec2 run = segment.to - segment.from;
             const double share = std::clamp(
                 glm::dot(point - segment.from, run) / std::max(glm::dot(run, run), 1e-18), 0.0, 1.0);
             const glm::dvec2 gap = point - segment.from - run * share;
             const double squared = glm::dot(gap, gap);
             if (squared < least || (squared == least && best && segment.number < best->number)) {
                 least = squared;
                 best = {0, segment.number, share};
             }
         });
    if (best) {
        best->distance = std::sqrt(least);
    }
    return best;
}

double Segments::first_crossing(glm::dvec2 origin, glm::dvec2 direction) const {
    double first = std::numeric_limits<double>::max();
    const auto entry = [&](const Box& box) {
        const glm::dvec2 to_centre = (box.low + box.high) / 2.0 - origin;
        const glm::dvec2 half = (box.high - box.low) / 2.0;
        const double along = glm::dot(to_centre, direction);
        const double half_along = glm::dot(half, glm::abs(direction));
        const double half_across = half.x * std::abs(direction.y) + half.y * std::abs(direction.x);
        return std::abs(cross(direction, to_centre)) > half_across || along < -half_along
                   ? infinity
                   : along - half_along;
    };
    walk(entry, first, [&](const Segment& segment) {
        const double side_from = cross(direction, segment.from - origin);
        const double side_to = cross(direction, segment.to - origin);
        if ((side_from > 0) != (side_to > 0)) {
            const glm::dvec2 met = glm::mix(segment.from, segment.to, side_from / (side_from - side_to));
            const double distance = glm::dot(met - origin, direction);
            first = distance >= 0 ? std::min(first, distance) : first;
        }
    });
    return first == std::numeric_limits<double>::max() ? infinity : first;
}

std::vector<std::uint32_t> Segments::meeting(const Box& box) const {
    std::vector<std::uint32_t> numbers;
    walk([&](const Box& other) { return box.meets(other) ? 0.0 : 1.0; }, 0.0,
         [&](const Segment& segment) {
             if (box.meets({glm::min(segment.from, segment.to), glm::max(segment.from, segment.to)})) {
                 numbers.push_back(segment.number);
             }
         });
    std::ranges::sort(numbers);
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
    return numbers;
}

bool Segments::encloses(glm::dvec2 point) const {
    bool inside = false;
    walk(
        [&](const Box& box) {
            return box.low.y <= point.y && box.high.y > point.y && box.high.x >= point.x ? 0.0 : 1.0;
        },
        0.0,
        [&](const Segment& segment) {
            if ((segment.from.y > point.y) != (segment.to.y > point.y)) {
                const double share = (point.y - segment.from.y) / (segment.to.y - segment.from.y);
                inside ^= glm::mix(segment.from.x, segment.to.x, share) > point.x;
            }
        });
    return inside;
}

} // namespace tarn
