#include "world/falls/fall_tree.hpp"

#include "world/falls/sheet.hpp"

#include <algorithm>

namespace tarn {
namespace {

using falling::Sheet;

constexpr double box_margin_m = 0.01; // so that a ray starts outside the faces that lie on its box

/// A direction in a sheet's own axes, and back.
glm::vec3 to_sheet(const Fall& fall, glm::dvec3 way) {
    return {way.x * fall.heading.x + way.z * fall.heading.y, way.y,
            way.z * fall.heading.x - way.x * fall.heading.y};
}
glm::vec3 from_sheet(const Fall& fall, glm::vec3 way) {
    return {way.x * fall.heading.x - way.z * fall.heading.y, way.y,
            way.x * fall.heading.y + way.z * fall.heading.x};
}

/// How far along a ray a box begins, if it does within reach.
std::optional<double> entry_m(glm::dvec3 low, glm::dvec3 high, glm::dvec3 origin, glm::dvec3 direction,
                              double reach_m) {
    double near_m = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double below = low[axis] - origin[axis];
        const double above = high[axis] - origin[axis];
        if (direction[axis] != 0) {
            const double a = below / direction[axis];
            const double b = above / direction[axis];
            near_m = std::max(near_m, std::min(a, b));
            reach_m = std::min(reach_m, std::max(a, b));
        } else if (below > 0 || above < 0) {
            return std::nullopt;
        }
    }
    return near_m <= reach_m ? std::optional(near_m) : std::nullopt;
}

/// Whether a point is under a pool, and not just under the steep strip that joins it to the river above.
bool is_under_lying_water(const MotionSample& sample) {
    constexpr float steepest_cosine = 0.64F; // 50 degrees
    return sample.submerged && sample.surface.normal.y > steepest_cosine;
}

} // namespace

FallTree::FallTree(const WorldInfo& info) {
    std::vector<Node> leaves;
    for (std::uint32_t number = 0; number < info.falls.size(); ++number) {
        const Fall& fall = info.falls[number];
        if (const std::optional<Sheet> sheet = falling::sheet_of(fall, info.cell_m)) {
            const glm::dvec3 lip = to_glm(fall.lip);
            Node& leaf = leaves.emplace_back(Node{.low = lip, .high = lip, .fall = number});
            for (int corner = 0; corner < 8; ++corner) {
                const glm::bvec3 is_high(corner & 1, corner & 2, corner & 4);
                const glm::dvec3 way =
                    from_sheet(fall, glm::mix(sheet_low(*sheet), sheet_high(*sheet), is_high));
                leaf.low = glm::min(leaf.low, lip + way - box_margin_m);
                leaf.high = glm::max(leaf.high, lip + way + box_margin_m);
            }
        }
    }
    if (!leaves.empty()) {
        nodes_.reserve(2 * leaves.size() - 1);
        add_nodes(leaves);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves the leaves
void FallTree::add_nodes(std::span<Node> leaves) {
    Node whole = leaves.front();
    for (const Node& leaf : leaves) {
        whole.low = glm::min(whole.low, leaf.low);
        whole.high = glm::max(whole.high, leaf.high);
    }
    whole.size = static_cast<std::uint32_t>(2 * leaves.size() - 1);
    nodes_.push_back(whole);
    if (leaves.size() > 1) {
        const int axis = whole.high.x - whole.low.x > whole.high.z - whole.low.z ? 0 : 2;
        const std::size_t half = leaves.size() / 2;
        std::ranges::nth_element(leaves, leaves.begin() + static_cast<std::ptrdiff_t>(half), {},
                                 [&](const Node& leaf) { return std::pair(leaf.low[axis], leaf.fall); });
        add_nodes(leaves.first(half));
        add_nodes(leaves.subspan(half));
    }
}

template <class Meets, class Visit>
void FallTree::search(const Meets& meets, const Visit& visit) const {
    for (std::size_t at = 0; at < nodes_.size();) {
        const Node& node = nodes_[at];
        const bool is_met = meets(node);
        if (is_met && node.size == 1) {
            visit(node);
        }
        at += is_met ? 1 : node.size;
    }
}

RayHit FallTree::cast(const WorldInfo& info, glm::dvec3 origin, glm::dvec3 direction, double reach_m) const {
    RayHit nearest;
    double start_m = 0;
    const auto meets = [&](const Node& node) {
        const std::optional<double> entry = entry_m(node.low, node.high, origin, direction, reach_m);
        start_m = entry.value_or(0);
        return entry.has_value();
    };
    search(meets, [&](const Node& leaf) {
        const Fall& fall = info.falls[leaf.fall];
        const Sheet sheet = falling::sheet_of(fall, info.cell_m).value_or(Sheet{});
        const glm::vec3 start = to_sheet(fall, origin + direction * start_m - to_glm(fall.lip));
        const glm::vec3 way = to_sheet(fall, direction);
        const falling::SheetCrossing crossing = cross_sheet(sheet, start, way);
        if (start_m + crossing.distance > reach_m) {
            return;
        }
        reach_m = start_m + crossing.distance;
        const glm::vec3 place = start + way * crossing.distance;
        const glm::vec3 velocity = from_sheet(fall, sheet_velocity_mps(sheet, place));
        const DVec3 position = to_api(origin + direction * reach_m);
        nearest = {.hit = true,
                   .distance_m = reach_m,
                   .position = position,
                   .water = {.status = SampleStatus::wet,
                             .water = info.bodies[fall.body].water,
                             .body = static_cast<std::uint16_t>(fall.body),
                             .level_m = position.y,
                             .surface_m = position.y,
                             .depth_m = solid_thickness_m(sheet, -place.y),
                             .shore_m = std::max(sheet.half_width_m - std::abs(place.z), 0.0F),
                             .flow_mps = {velocity.x, 0, velocity.z},
                             .normal = to_api(from_sheet(fall, crossing.normal))}};
    });
    return nearest;
}

void FallTree::add_motion(const WorldInfo& info, std::span<const DVec3> points,
                          std::span<MotionSample> out) const {
    for (std::size_t at = 0; at < points.size() && !nodes_.empty(); ++at) {
        const glm::dvec3 point = to_glm(points[at]);
        const auto meets = [&](const Node& node) {
            return point.x >= node.low.x && point.x <= node.high.x && point.z >= node.low.z &&
                   point.z <= node.high.z && point.y >= node.low.y && point.y <= node.high.y;
        };
        search(meets, [&](const Node& leaf) {
            const Fall& fall = info.falls[leaf.fall];
            const Sheet sheet = falling::sheet_of(fall, info.cell_m).value_or(Sheet{});
            const glm::vec3 place = to_sheet(fall, point - to_glm(fall.lip));
            if (std::abs(place.z) <= sheet.half_width_m && in_profile(sheet, place) &&
                !is_under_lying_water(out[at])) {
                out[at].velocity_mps = to_api(from_sheet(fall, sheet_velocity_mps(sheet, place)));
                out[at].submerged = true;
            }
        });
    }
}

} // namespace tarn
