#include "world/floating/wetting.hpp"

#include "world/queries/motion.hpp"

#include <tuple>

namespace tarn::floating {
namespace {

constexpr double step_in_level_m = 0.02; // a still level that leaves its plane by more has a lip or a step
constexpr int halvings = 12;             // find a cut to 1/4096 of its edge
constexpr double shortest_look_ahead_s = 1.0 / 240; // rounding would swamp an acceleration over less

glm::dvec2 flat(glm::dvec3 v) {
    return {v.x, v.z};
}

glm::dvec2 slope_of(const SurfaceSample& water) {
    return glm::dvec2(water.normal.x, water.normal.z) / -double{water.normal.y};
}

bool same_water(const SurfaceSample& a, const SurfaceSample& b) {
    return a.wet() == b.wet() && a.pool == b.pool;
}

/// Whether water gets from one sample to the next without going over a lip.
bool flows_on(const SurfaceSample& from, const SurfaceSample& to) {
    constexpr double sharpest_bend = 0.1; // in the still level's slope
    return same_water(from, to) && glm::distance(slope_of(from), slope_of(to)) < sharpest_bend;
}

/// The still water at a place.
struct Still {
    glm::dvec2 place;
    SurfaceSample water;

    /// How far another's level is from the plane of this one's.
    [[nodiscard]] double misfit_m(const Still& other) const {
        return std::abs(water.level_m + glm::dot(slope_of(water), other.place - place) - other.water.level_m);
    }
};

bool breaks_between(const Still& a, const Still& b) {
    return !same_water(a.water, b.water) ||
           (a.water.wet() && std::max(a.misfit_m(b), b.misfit_m(a)) > step_in_level_m);
}

/// Whether a place between two that the water breaks between is on the first one's side.
bool sides_with(const Still& first, const Still& second, const Still& between) {
    if (!same_water(first.water, second.water)) {
        return same_water(first.water, between.water);
    }
    if (!between.water.wet()) {
        return false;
    }
    // A short fall has two kinks between the ends. Its lip matters more, so the upper side ends where the
    // level leaves its plane by more than the rounding of baked levels.
    constexpr double rounding_m = 0.003;
    constexpr double upper_misfit_share = 0.005; // of the lower side's
    const bool first_is_upper = first.water.level_m > second.water.level_m;
    const auto& [upper, lower] = first_is_upper ? std::tie(first, second) : std::tie(second, first);
    return first_is_upper ==
           (upper.misfit_m(between) <= std::max(rounding_m, upper_misfit_share * lower.misfit_m(between)));
}

SurfaceSample still_at(const Snapshot& world, DVec3 probe) {
    SurfaceSample water;
    (void)sample_still_water(world, {&probe, 1}, {&water, 1}); // fails only for want of room
    return water;
}

} // namespace

/// Puts vertices in the world. Those above one another must be in the same layer of water, or the volume
/// between them means nothing; the layer is chosen on the plane that best fits the body, seen from above.
class Wetting::Placer {
public:
    Placer(const Shape& shape, const Pose& pose)
        : centre_(to_glm(pose.position)), world_from_body_(glm::mat3_cast(rotation_of(pose))),
          middle_(point(shape.centroid)) {
        const glm::dmat3 spread = world_from_body_ * shape.spread_m2 * glm::transpose(world_from_body_);
        tilt_ = glm::inverse(glm::dmat2(spread[0][0], spread[0][2], spread[2][0], spread[2][2])) *
                glm::dvec2(spread[1][0], spread[1][2]);
        half_height_m_ = std::sqrt(3 * spread[1][1]);
    }

    [[nodiscard]] glm::dvec3 point(glm::dvec3 vertex) const { return centre_ + world_from_body_ * vertex; }

    [[nodiscard]] DVec3 probe(glm::dvec3 vertex) const {
        const glm::dvec3 at = point(vertex);
        const double above_m =
            std::clamp(glm::dot(tilt_, flat(at - middle_)), -half_height_m_, half_height_m_);
        return {at.x, middle_.y + above_m, at.z};
    }

private:
    glm::dvec3 centre_;
    glm::dmat3 world_from_body_;
    glm::dvec3 middle_;
    glm::dvec2 tilt_{};
    double half_height_m_ = 0;
};

// A cut adds two vertices to an edge, and makes at most four panels of one.
Wetting::Wetting(const Shape& shape)
    : vertices_(shape.vertices.size() + 2 * shape.edges.size()), panels_(4 * shape.panels.size()),
      cuts_(shape.edges.size()), now_(vertices_.size()), later_(vertices_.size()), points_(vertices_.size()),
      probes_(vertices_.size()), moved_points_(vertices_.size()), moved_probes_(vertices_.size()),
      stills_(vertices_.size()), moved_stills_(vertices_.size()), samples_(vertices_.size()) {
    std::ranges::copy(shape.vertices, vertices_.begin());
}

bool Wetting::sample(const Shape& shape, const Snapshot& world, double time_s, double step_s,
                     const BodyMotion& motion, double reach_m) {
    const Placer placer(shape, motion.pose);
    vertex_count_ = shape.vertices.size();
    std::ranges::transform(shape.vertices, probes_.begin(), [&](glm::dvec3 at) { return placer.probe(at); });
    (void)sample_still_water(world, {probes_.data(), vertex_count_}, stills_); // as in still_at
    const std::span stills(stills_.data(), vertex_count_);
    approximate_ =
        std::ranges::any_of(stills, [](const auto& water) { return water.status > SampleStatus::wet; });
    if (std::ranges::none_of(stills, &SurfaceSample::wet)) {
        return false;
    }
    cut_edges(shape, world, placer);
    panel_count_ = 0;
    for (std::size_t number = 0; number < shape.panels.size(); ++number) {
        cut_panel(shape, number);
    }

    const glm::dvec3 centre = to_glm(motion.pose.position);
    std::ranges::transform(vertices(), points_.begin(),
                           [&](glm::dvec3 at) { return to_api(placer.point(at)); });
    sample_motion_at(world.state(), time_s, {probes_.data(), vertex_count_}, points_, samples_);
    bool within_reach = false;
    for (std::size_t at = 0; at < vertex_count_; ++at) {
        const SurfaceSample& water = samples_[at].surface;
        now_[at] = {.place = flat(to_glm(points_[at]) - centre),
                    .surface_m = water.surface_m - centre.y,
                    .slope = slope_of(water),
                    .bed_m = water.level_m - water.depth_m - centre.y,
                    .velocity_mps = to_glm(samples_[at].velocity_mps)};
        within_reach = within_reach || (water.wet() && points_[at].y - water.surface_m < reach_m);
    }
    if (within_reach) {
        follow_the_water(world, time_s, step_s, centre);
        follow_the_body(world, time_s, step_s, motion);
        share_motion_with_cuts(shape);
    }
    return within_reach;
}

void Wetting::cut_edges(const Shape& shape, const Snapshot& world, const Placer& placer) {
    for (std::size_t edge = 0; edge < shape.edges.size(); ++edge) {
        const auto [from, to] = shape.edges[edge];
        const Still first{flat(to_glm(probes_[from])), stills_[from]};
        const Still second{flat(to_glm(probes_[to])), stills_[to]};
        cuts_[edge] = 0;
        if (!breaks_between(first, second)) {
            continue;
        }
        cuts_[edge] = static_cast<std::uint32_t>(vertex_count_);
        const auto set = [&](std::size_t side, glm::dvec3 vertex, const SurfaceSample& water) {
            vertices_[vertex_count_ + side] = vertex;
            probes_[vertex_count_ + side] = placer.probe(vertex);
            stills_[vertex_count_ + side] = water;
            stills_[vertex_count_ + side].normal = (side == 0 ? first : second).water.normal;
        };
        set(0, vertices_[from], first.water);
        set(1, vertices_[to], second.water);
        for (int halving = 0; halving < halvings; ++halving) {
            const glm::dvec3 middle = (vertices_[vertex_count_] + vertices_[vertex_count_ + 1]) / 2.0;
            const DVec3 probe = placer.probe(middle);
            const Still between{flat(to_glm(probe)), still_at(world, probe)};
            set(sides_with(first, second, between) ? 0 : 1, middle, between.water);
        }
        vertex_count_ += 2;
    }
}

void Wetting::cut_panel(const Shape& shape, std::size_t number) {
    const Panel& panel = shape.panels[number];
    const Face& edges = shape.edges_of_panels[number];
    const auto corner = [&](int at) { return panel.corners[at % 3]; };
    const auto is_cut = [&](int edge) { return cuts_[edges[edge % 3]] != 0; };
    // The vertex at an edge's cut, on the side of one of its corners.
    const auto beside = [&](int edge, int side) {
        return cuts_[edges[edge % 3]] + (shape.edges[edges[edge % 3]][0] == corner(side) ? 0 : 1);
    };
    const auto add = [&](Face corners) { add_panel(corners, panel.entrained_m); };
    const int count = int{is_cut(0)} + int{is_cut(1)} + int{is_cut(2)};
    if (count == 0) {
        add(panel.corners);
    } else if (count == 3) {
        add({beside(0, 0), beside(1, 1), beside(2, 2)});
    }
    for (int at = 0; at < 3; ++at) {
        if (is_cut(at) && is_cut(at + 2)) { // this corner is cut off
            add({corner(at), beside(at, at), beside(at + 2, at)});
            if (count == 2) {
                add({beside(at, at + 1), corner(at + 1), corner(at + 2)});
                add({beside(at, at + 1), corner(at + 2), beside(at + 2, at + 2)});
            }
        } else if (is_cut(at) && count == 1) {
            add({corner(at), beside(at, at), corner(at + 2)});
            add({beside(at, at + 1), corner(at + 1), corner(at + 2)});
        }
    }
}

void Wetting::add_panel(Face corners, double entrained_m) {
    if (std::ranges::all_of(corners, [&](std::uint32_t corner) { return stills_[corner].wet(); })) {
        panels_[panel_count_++] = {corners, entrained_m};
    }
}

/// The water's acceleration is the change of its velocity along its own path.
void Wetting::follow_the_water(const Snapshot& world, double time_s, double step_s, glm::dvec3 centre) {
    const double ahead_s = std::max(step_s, shortest_look_ahead_s);
    for (std::size_t at = 0; at < vertex_count_; ++at) {
        const glm::dvec3 by_m = ahead_s * now_[at].velocity_mps;
        // What is over the water stays over it, and keeps the surface's velocity.
        const bool above = points_[at].y >= centre.y + now_[at].surface_m;
        moved_points_[at].y = above ? topmost : points_[at].y + by_m.y;
        moved_probes_[at] = to_api(to_glm(probes_[at]) + by_m);
    }
    sample_moved(world, time_s + ahead_s);
    for (std::size_t at = 0; at < vertex_count_; ++at) {
        if (flows_on(stills_[at], moved_stills_[at])) {
            const glm::dvec3 change =
                (glm::dvec3(to_glm(samples_[at].velocity_mps)) - now_[at].velocity_mps) / ahead_s;
            // Water with a free surface cannot gain more than gravity, however suddenly the baked current
            // turns.
            now_[at].acceleration_mps2 =
                change * (gravity_mps2 / std::max(glm::length(change), gravity_mps2));
        }
    }
}

/// The waves are sampled where each vertex is heading. The still level keeps its plane, so that the cuts
/// hold.
void Wetting::follow_the_body(const Snapshot& world, double time_s, double step_s, const BodyMotion& motion) {
    std::ranges::copy(now(), later_.begin());
    if (step_s == 0) {
        return;
    }
    const glm::dvec3 centre = to_glm(motion.pose.position);
    const Stance end = Stance{{}, glm::mat3_cast(rotation_of(motion.pose))}.moved(
        step_s * Six{to_glm(motion.velocity_mps), to_glm(motion.spin_radps)});
    for (std::size_t at = 0; at < vertex_count_; ++at) {
        moved_points_[at] = to_api(centre + end.shift_m + end.world_from_body * vertices_[at]);
        moved_probes_[at] = {moved_points_[at].x, probes_[at].y, moved_points_[at].z};
    }
    sample_moved(world, time_s + step_s);
    for (std::size_t at = 0; at < vertex_count_; ++at) {
        const SurfaceSample& still = stills_[at];
        const SurfaceSample& water = samples_[at].surface;
        if (same_water(still, water)) {
            Column& column = later_[at];
            column.place = flat(to_glm(moved_points_[at]) - centre);
            const double level_m =
                still.level_m + glm::dot(slope_of(still), column.place - now_[at].place) - centre.y;
            column.surface_m = level_m + (water.surface_m - water.level_m);
            column.bed_m = level_m - water.depth_m;
        }
        if (flows_on(still, moved_stills_[at])) {
            later_[at].velocity_mps = to_glm(samples_[at].velocity_mps);
        }
    }
}

void Wetting::sample_moved(const Snapshot& world, double time_s) {
    const std::span probes(moved_probes_.data(), vertex_count_);
    (void)sample_still_water(world, probes, moved_stills_); // as in still_at
    sample_motion_at(world.state(), time_s, probes, moved_points_, samples_);
}

/// At a lip itself the water's motion is that of either side, by chance. A cut takes that of its edge's end.
void Wetting::share_motion_with_cuts(const Shape& shape) {
    for (std::size_t edge = 0; edge < shape.edges.size(); ++edge) {
        for (std::size_t side = 0; side < 2 && cuts_[edge] != 0; ++side) {
            for (std::vector<Column>* columns : {&now_, &later_}) {
                const Column& end = (*columns)[shape.edges[edge][side]];
                Column& cut = (*columns)[cuts_[edge] + side];
                cut.slope = end.slope;
                cut.velocity_mps = end.velocity_mps;
                cut.acceleration_mps2 = end.acceleration_mps2;
            }
        }
    }
}

} // namespace tarn::floating
