#include "core/try.hpp"
#include "world/floating/outer_skin.hpp"
#include "world/state.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tarn {

using namespace floating;

namespace {

constexpr float most_size_m = 1e4;

Error bad_triangles(std::string message) {
    return {std::move(message), "", 0, "triangles"};
}

/// Triangles that are joined, directly or through others, by their edges.
class Parts {
public:
    explicit Parts(std::size_t count) : leaders_(count) { std::iota(leaders_.begin(), leaders_.end(), 0); }

    /// The same for all triangles of a part.
    std::size_t leader(std::size_t triangle) {
        while (leaders_[triangle] != triangle) {
            triangle = leaders_[triangle] = leaders_[leaders_[triangle]];
        }
        return triangle;
    }
    void join(std::size_t one, std::size_t other) { leaders_[leader(one)] = leader(other); }

private:
    std::vector<std::size_t> leaders_;
};

/// A mesh is closed when every edge is walked as often one way as the other.
Result<Parts> closed_parts(std::span<const Corners> triangles) {
    struct Walk {
        std::size_t triangle = 0;
        int way = 0;
    };
    Welder welder;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Walk>> edges;
    for (std::size_t at = 0; at < triangles.size(); ++at) {
        const Face face = welder.face(triangles[at]);
        for (int edge = 0; edge < 3; ++edge) {
            if (const std::uint32_t from = face[edge], to = face[(edge + 1) % 3]; from != to) {
                edges[std::minmax(from, to)].push_back({at, from < to ? 1 : -1});
            }
        }
    }
    Parts parts(triangles.size());
    for (const auto& [edge, walks] : edges) {
        if (2 * std::ranges::count(walks, 1, &Walk::way) != std::ssize(walks)) {
            const glm::vec3 end(welder.vertices[edge.first]);
            return bad_triangles(
                fmt::format("are not closed, or not all wound the same way, at ({}, {}, {}); mend "
                            "the mesh or use its convex hull",
                            end.x, end.y, end.z));
        }
        // Where parts share an edge, those triangles that were given nearest together belong together.
        std::vector<Walk> unpaired;
        for (const Walk& walk : walks) {
            if (!unpaired.empty() && unpaired.back().way != walk.way) {
                parts.join(unpaired.back().triangle, walk.triangle);
                unpaired.pop_back();
            } else {
                unpaired.push_back(walk);
            }
        }
    }
    return parts;
}

/// A mirrored part is often inside out, and so is the wall of a sealed cavity, which holds no water either.
void turn_outwards(std::span<Corners> triangles, Parts& parts) {
    std::vector<double> volumes_m3(triangles.size());
    for (std::size_t at = 0; at < triangles.size(); ++at) {
        volumes_m3[parts.leader(at)] += cone_volume(triangles[at]);
    }
    for (std::size_t at = 0; at < triangles.size(); ++at) {
        if (volumes_m3[parts.leader(at)] < 0) {
            std::ranges::reverse(triangles[at]);
        }
    }
}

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
    std::vector<Corners> mesh;
    for (std::size_t at = 0; at < triangles.size(); at += 3) {
        mesh.push_back({to_glm(triangles[at]), to_glm(triangles[at + 1]), to_glm(triangles[at + 2])});
    }
    TARN_ASSIGN(Parts parts, closed_parts(mesh));
    turn_outwards(mesh, parts);
    const auto skin = outer_skin(mesh);
    if (!skin) {
        return bad_triangles(
            "cross one another too often or too finely to tell inside from outside; join the "
            "parts in a modelling tool, or use their convex hull");
    }
    std::vector<DVec3> outer;
    for (const Corners& corners : *skin) {
        solid.volume_m3_ += cone_volume(corners);
        outer.insert(outer.end(), {to_api(corners[0]), to_api(corners[1]), to_api(corners[2])});
    }
    if (solid.volume_m3_ < 1e-12) {
        return bad_triangles("enclose no volume");
    }
    std::vector<Vec3> turned;
    for (const Corners& corners : mesh) {
        for (const glm::dvec3& corner : corners) {
            turned.push_back(to_api(glm::vec3(corner)));
        }
    }
    solid.triangles_ = std::make_shared<const std::vector<Vec3>>(std::move(turned));
    solid.skin_ = std::make_shared<const std::vector<DVec3>>(std::move(outer));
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
    const glm::dvec3 local = glm::inverse(rotation_of(pose)) * offset;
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
    return std::abs(half_angles) > pi;
}

std::span<const Hull> hulls_of(const Snapshot& world) {
    const auto& hulls = world.state().hulls;
    return hulls ? std::span<const Hull>(*hulls) : std::span<const Hull>();
}

} // namespace tarn
