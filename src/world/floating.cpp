#include <tarn/floating.hpp>

#include "core/try.hpp"
#include "world/query_checks.hpp"
#include "world/state.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace tarn {
namespace {

using Face = std::array<std::uint32_t, 3>;

constexpr float most_size_m = 1e4;

glm::dmat3 world_from_body(const Pose& pose) {
    const auto [x, y, z, w] = pose.rotation;
    return glm::mat3_cast(glm::normalize(glm::dquat(w, x, y, z)));
}

/// Gives vertices at the same place the same number.
struct Welder {
    std::map<std::array<float, 3>, std::uint32_t> numbers;
    std::vector<Vec3> vertices;

    std::uint32_t number(Vec3 vertex) {
        const auto [entry, added] =
            numbers.try_emplace({vertex.x, vertex.y, vertex.z}, static_cast<std::uint32_t>(vertices.size()));
        if (added) {
            vertices.push_back(vertex);
        }
        return entry->second;
    }

    std::vector<Face> faces(std::span<const Vec3> triangles) {
        std::vector<Face> made;
        for (std::size_t at = 0; at < triangles.size(); at += 3) {
            made.push_back({number(triangles[at]), number(triangles[at + 1]), number(triangles[at + 2])});
        }
        return made;
    }
};

Error bad_triangles(std::string message) {
    return {std::move(message), "", 0, "triangles"};
}

/// A mesh is closed when every edge is walked as often one way as the other.
Result<void> check_closed(std::span<const Vec3> triangles) {
    Welder welder;
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> walks;
    for (const Face& face : welder.faces(triangles)) {
        for (int edge = 0; edge < 3; ++edge) {
            const std::uint32_t from = face[edge];
            const std::uint32_t to = face[(edge + 1) % 3];
            walks[std::minmax(from, to)] += (from < to ? 1 : 0) - (from > to ? 1 : 0);
        }
    }
    for (const auto& [edge, excess] : walks) {
        if (excess != 0) {
            const Vec3 end = welder.vertices[edge.first];
            return bad_triangles(
                fmt::format("are not closed, or not all wound the same way, at ({}, {}, {}); mend "
                            "the mesh or use its convex hull",
                            end.x, end.y, end.z));
        }
    }
    return {};
}

/// A point of the body's skin. Everything varies linearly between them.
struct SkinPoint {
    glm::dvec3 arm{};      // from the centre of mass
    double depth_m = 0;    // negative above the water
    glm::dvec3 past_mps{}; // the water's velocity as the skin feels it
};

SkinPoint mix(const SkinPoint& a, const SkinPoint& b, double share) {
    return {glm::mix(a.arm, b.arm, share), glm::mix(a.depth_m, b.depth_m, share),
            glm::mix(a.past_mps, b.past_mps, share)};
}

/// Integrals over the wet skin. The volume is that of the columns between each face and the surface, which
/// count up from faces that look down and down from faces that look up.
struct WetSums {
    const FloaterDesc& desc;
    double volume_m3 = 0;
    glm::dvec3 moment_m4{};
    glm::dvec3 drag_n{};
    glm::dvec3 drag_nm{};
    double resistance_kgps = 0;

    void add_wet(const SkinPoint& a, const SkinPoint& b, const SkinPoint& c) {
        const glm::dvec3 third = glm::cross(b.arm - a.arm, c.arm - a.arm) / 6.0; // of the area, outwards
        const double third_m2 = glm::length(third);
        if (third_m2 == 0) {
            return;
        }
        const glm::dvec3 normal = third / third_m2;
        // The middles of the edges integrate a quadratic exactly.
        for (const SkinPoint& point : {mix(a, b, 0.5), mix(b, c, 0.5), mix(c, a, 0.5)}) {
            const double column_m3 = -third.y * point.depth_m;
            volume_m3 += column_m3;
            moment_m4 += column_m3 * (point.arm + glm::dvec3(0, point.depth_m / 2, 0));

            const glm::dvec3 across = normal * glm::dot(point.past_mps, normal);
            const glm::dvec3 along = point.past_mps - across;
            // A plate has two faces, and each takes half of its drag.
            const double per_speed = desc.water_density_kgpm3 * third_m2 / 4;
            const double form = per_speed * desc.form_drag * (glm::length(across) + desc.damping_mps);
            const double skin = per_speed * desc.skin_drag * (glm::length(along) + desc.damping_mps);
            const glm::dvec3 force_n = form * across + skin * along;
            drag_n += force_n;
            drag_nm += glm::cross(point.arm, force_n);
            resistance_kgps += std::max(form, skin);
        }
    }

    void add(const std::array<SkinPoint, 3>& face) {
        std::array<SkinPoint, 4> wet;
        std::size_t count = 0;
        for (int edge = 0; edge < 3; ++edge) {
            const SkinPoint& from = face[edge];
            const SkinPoint& to = face[(edge + 1) % 3];
            if (from.depth_m > 0) {
                wet[count++] = from;
            }
            if ((from.depth_m > 0) != (to.depth_m > 0)) {
                wet[count++] = mix(from, to, from.depth_m / (from.depth_m - to.depth_m));
            }
        }
        for (std::size_t last = 2; last < count; ++last) {
            add_wet(wet[0], wet[last - 1], wet[last]);
        }
    }
};

} // namespace

Result<Solid> Solid::create(std::span<const Vec3> triangles) {
    if (triangles.size() % 3 != 0 || triangles.size() > 3 * most_solid_triangles) {
        return bad_triangles(fmt::format("have {} vertices; there must be 3 for each of at most {}",
                                         triangles.size(), most_solid_triangles));
    }
    Solid solid;
    for (const Vec3 vertex : triangles) {
        const double distance_m = glm::length(glm::dvec3(to_glm(vertex)));
        if (!(distance_m <= most_size_m)) {
            return bad_triangles(
                fmt::format("must be finite and within {} m of the body's origin", most_size_m));
        }
        solid.radius_m_ = std::max(solid.radius_m_, distance_m);
    }
    TARN_TRY(check_closed(triangles));
    double volume_m3 = 0;
    for (std::size_t at = 0; at < triangles.size(); at += 3) {
        volume_m3 += glm::determinant(glm::dmat3(to_glm(triangles[at]), to_glm(triangles[at + 1]),
                                                 to_glm(triangles[at + 2]))) /
                     6;
    }
    if (std::abs(volume_m3) < 1e-12) {
        return bad_triangles("enclose no volume");
    }
    std::vector<Vec3> kept(triangles.begin(), triangles.end());
    if (volume_m3 < 0) {
        std::ranges::reverse(kept);
    }
    solid.triangles_ = std::make_shared<const std::vector<Vec3>>(std::move(kept));
    solid.volume_m3_ = std::abs(volume_m3);
    return solid;
}

Result<Solid> Solid::box(Vec3 size_m) {
    if (!(size_m.x > 0 && size_m.y > 0 && size_m.z > 0)) {
        return Error{"must be greater than 0 each way", "", 0, "size_m"};
    }
    std::vector<Vec3> triangles;
    for (const int corner : {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                             2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5}) {
        triangles.push_back(
            to_api((glm::vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5F) * to_glm(size_m)));
    }
    return create(triangles);
}

// The solid angles of the faces sum to a whole sphere inside and to nothing outside (Van Oosterom and
// Strackee 1983), with no ray that could slip through an edge.
bool Solid::contains(const Pose& pose, DVec3 point) const {
    const glm::dvec3 offset = to_glm(point) - to_glm(pose.position);
    if (!(glm::length(offset) < radius_m_)) {
        return false;
    }
    const glm::dvec3 local = offset * world_from_body(pose);
    double half_angles = 0;
    for (std::size_t at = 0; at < triangles_->size(); at += 3) {
        const auto corner = [&](std::size_t next) {
            return glm::dvec3(to_glm((*triangles_)[at + next])) - local;
        };
        const glm::dvec3 a = corner(0);
        const glm::dvec3 b = corner(1);
        const glm::dvec3 c = corner(2);
        const glm::dvec3 lengths(glm::length(a), glm::length(b), glm::length(c));
        half_angles +=
            std::atan2(glm::dot(a, glm::cross(b, c)),
                       lengths.x * lengths.y * lengths.z +
                           glm::dot(lengths, glm::dvec3(glm::dot(b, c), glm::dot(c, a), glm::dot(a, b))));
    }
    return half_angles > pi;
}

std::span<const Hull> hulls_of(const Snapshot& world) {
    const auto& hulls = world.state().hulls;
    return hulls ? std::span<const Hull>(*hulls) : std::span<const Hull>();
}

Result<Floater> Floater::create(const Solid& solid, const FloaterDesc& desc) {
    for (const auto& [field, value] : {std::pair{"mass_kg", desc.mass_kg},
                                       {"spacing_m", desc.spacing_m},
                                       {"water_density_kgpm3", desc.water_density_kgpm3}}) {
        if (!(value > 0 && value < 1e12)) {
            return Error{fmt::format("is {}, must be greater than 0 and below 1e12", value), "", 0, field};
        }
    }
    for (const auto& [field, value] : {std::pair{"form_drag", desc.form_drag},
                                       {"skin_drag", desc.skin_drag},
                                       {"damping_mps", desc.damping_mps}}) {
        if (!(value >= 0 && value <= 1000)) {
            return Error{fmt::format("is {}, must be from 0 to 1000", value), "", 0, field};
        }
    }
    Floater floater;
    Welder welder;
    // Both faces of a long edge come to split it at its middle, so the mesh stays closed.
    for (std::vector<Face> waiting = welder.faces(solid.triangles()); !waiting.empty();) {
        Face face = waiting.back();
        waiting.pop_back();
        const auto corner = [&](int at) { return to_glm(welder.vertices[face[at % 3]]); };
        const std::array lengths_m{glm::distance(corner(0), corner(1)), glm::distance(corner(1), corner(2)),
                                   glm::distance(corner(2), corner(0))};
        const auto longest = std::ranges::max_element(lengths_m);
        if (*longest <= desc.spacing_m) {
            floater.faces_.push_back(face);
            continue;
        }
        if (floater.faces_.size() + waiting.size() >= most_solid_triangles) {
            return Error{fmt::format("is {} m, which makes more than {} triangles; use a larger spacing",
                                     desc.spacing_m, most_solid_triangles),
                         "", 0, "spacing_m"};
        }
        std::ranges::rotate(face, face.begin() + (longest - lengths_m.begin()));
        const std::uint32_t middle = welder.number(to_api((corner(0) + corner(1)) / 2.0F));
        waiting.push_back({face[0], middle, face[2]});
        waiting.push_back({middle, face[1], face[2]});
    }
    floater.desc_ = desc;
    floater.radius_m_ = solid.radius_m();
    floater.vertices_ = std::move(welder.vertices);
    floater.points_.resize(floater.vertices_.size());
    floater.samples_.resize(floater.vertices_.size());
    return floater;
}

Result<WaterForces> Floater::forces(const Snapshot& world, double time_s, double step_s,
                                    const BodyMotion& motion) {
    TARN_TRY(check_pose(motion.pose));
    const glm::dvec3 centre = to_glm(motion.pose.position);
    const glm::dvec3 velocity = to_glm(motion.velocity_mps);
    const glm::dvec3 spin = to_glm(motion.spin_radps);
    if (!std::isfinite(glm::length(velocity) + glm::length(spin))) {
        return Error{"must have a finite velocity and spin", "", 0, "motion"};
    }
    if (!(step_s >= 0 && step_s <= most_time_s)) {
        return Error{fmt::format("is {}, must be 0 or more", step_s), "", 0, "step_s"};
    }
    const glm::dmat3 rotation = world_from_body(motion.pose);
    std::ranges::transform(vertices_, points_.begin(), [&](Vec3 vertex) {
        return to_api(centre + rotation * glm::dvec3(to_glm(vertex)));
    });
    TARN_TRY(sample_motion(world, time_s, points_, samples_));

    // The water that the body is in is the one at its deepest vertex. Vertices over the bank, or under that
    // water's floor, take its surface too: otherwise the skin would be cut open there.
    WaterForces forces{.centre_of_buoyancy = motion.pose.position};
    const MotionSample* deepest = nullptr;
    double deepest_m = 0;
    for (std::size_t at = 0; at < samples_.size(); ++at) {
        const SurfaceSample& water = samples_[at].surface;
        forces.approximate = forces.approximate || water.status > SampleStatus::wet;
        const bool under_ground = centre.y + radius_m_ < water.level_m - water.depth_m;
        if (water.wet() && !under_ground && water.surface_m - points_[at].y > deepest_m) {
            deepest_m = water.surface_m - points_[at].y;
            deepest = &samples_[at];
        }
    }
    if (deepest == nullptr) {
        return forces;
    }
    const auto skin_point = [&](std::uint32_t at) {
        const SurfaceSample& own = samples_[at].surface;
        const bool same_water = own.wet() && own.pool == deepest->surface.pool &&
                                std::abs(own.level_m - deepest->surface.level_m) < radius_m_;
        const MotionSample& water = same_water ? samples_[at] : *deepest;
        const glm::dvec3 arm = to_glm(points_[at]) - centre;
        return SkinPoint{arm, water.surface.surface_m - points_[at].y,
                         glm::dvec3(to_glm(water.velocity_mps)) - velocity - glm::cross(spin, arm)};
    };
    WetSums sums{desc_};
    for (const Face& face : faces_) {
        sums.add({skin_point(face[0]), skin_point(face[1]), skin_point(face[2])});
    }
    // As a backward Euler step would: drag then slows a light body to the water's speed and no further.
    const double tempered = 1 / (1 + sums.resistance_kgps * step_s / desc_.mass_kg);
    const glm::dvec3 lift_n_per_m3(0, desc_.water_density_kgpm3 * gravity_mps2, 0);
    forces.force_n = to_api(sums.volume_m3 * lift_n_per_m3 + tempered * sums.drag_n);
    forces.torque_nm = to_api(glm::cross(sums.moment_m4, lift_n_per_m3) + tempered * sums.drag_nm);
    forces.submerged_m3 = sums.volume_m3;
    if (sums.volume_m3 > 1e-12) {
        forces.centre_of_buoyancy = to_api(centre + sums.moment_m4 / sums.volume_m3);
    }
    return forces;
}

} // namespace tarn
