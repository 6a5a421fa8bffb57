#include "bake/bodies/surface_flow.hpp"

#include "bake/bodies/section.hpp"
#include "bake/flow/flow.hpp"
#include "core/groups.hpp"

#include <map>

namespace tarn {
namespace {

constexpr double steepest_lying = 1.2; // 50 degrees, past which the renderer draws no surface
constexpr double least_drop_m = 0.3;
constexpr double fastest_downhill_mps = 4;

/// Upwards, and twice as long as the triangle's area.
glm::dvec3 face_of(const DVec3* corners) {
    const glm::dvec3 face =
        glm::cross(to_glm(corners[1]) - to_glm(corners[0]), to_glm(corners[2]) - to_glm(corners[0]));
    return face.y < 0 ? -face : face;
}

glm::dvec2 from_above(DVec3 vertex) {
    return {vertex.x, vertex.z};
}

/// For each vertex, the first that lies in its place.
std::vector<std::uint32_t> weld(std::span<const DVec3> vertices) {
    std::map<std::array<double, 3>, std::uint32_t> firsts;
    std::vector<std::uint32_t> welded(vertices.size());
    for (std::uint32_t at = 0; at < vertices.size(); ++at) {
        welded[at] = firsts.try_emplace(std::bit_cast<std::array<double, 3>>(vertices[at]), at).first->second;
    }
    return welded;
}

template <class Value>
glm::dvec2 blend(const MeshPlace& on_mesh, const Value& value) {
    return on_mesh.shares.x * value(on_mesh.first) + on_mesh.shares.y * value(on_mesh.first + 1) +
           on_mesh.shares.z * value(on_mesh.first + 2);
}

/// Widens `fall` to take in a lip that carries it on in a straight line.
bool absorb(Fall& fall, const Fall& piece, double leeway_m) {
    const glm::dvec2 heading(fall.heading.x, fall.heading.y);
    const glm::dvec2 side(-heading.y, heading.x);
    const glm::dvec2 away = from_above(piece.lip) - from_above(fall.lip);
    const double aside_m = glm::dot(away, side);
    if (glm::dot(heading, glm::dvec2(piece.heading.x, piece.heading.y)) < 0.9 ||
        std::abs(glm::dot(away, heading)) > leeway_m || std::abs(piece.lip.y - fall.lip.y) > same_level_m ||
        std::abs(aside_m) > (fall.width_m + piece.width_m) / 2 + leeway_m / 4) {
        return false;
    }
    const double low_m = std::min(-fall.width_m / 2.0, aside_m - piece.width_m / 2.0);
    const double high_m = std::max(fall.width_m / 2.0, aside_m + piece.width_m / 2.0);
    fall.lip.x += side.x * (low_m + high_m) / 2;
    fall.lip.z += side.y * (low_m + high_m) / 2;
    fall.width_m = static_cast<float>(high_m - low_m);
    return true;
}

double churn_m(const Fall& fall) {
    return 2 + 3 * std::sqrt(fall.drop_m);
}

} // namespace

SurfaceMotion::SurfaceMotion(const BakeGround& ground, const Surface& surface) : surface_(surface) {
    if (surface.flow_mps.kind == SurfaceFlow::Kind::uniform && to_glm(surface.flow_mps.mps) == glm::dvec2()) {
        return;
    }
    const std::vector<std::uint32_t> welded = weld(surface.vertices);
    slopes_.resize(welded.size());
    std::vector<glm::dvec3> faces(welded.size());
    for (std::size_t at = 0; at < welded.size(); ++at) {
        faces[welded[at]] += is_fall(at / 3 * 3) ? glm::dvec3() : face_of(&surface.vertices[at / 3 * 3]);
    }
    for (std::size_t at = 0; at < welded.size(); ++at) {
        const glm::dvec3 face = faces[welded[at]];
        slopes_[at] = face.y > 0 ? glm::dvec2(face.x, face.z) / face.y : glm::dvec2();
    }
    find_falls(ground, welded);
}

bool SurfaceMotion::is_fall(std::size_t first) const {
    const glm::dvec3 face = face_of(&surface_.vertices[first]);
    return flows() && glm::length(glm::dvec2(face.x, face.z)) > steepest_lying * face.y;
}

/// A lip is an edge between lying water and steep faces that go down from it, and that the current does not
/// run along.
void SurfaceMotion::find_falls(const BakeGround& ground, std::span<const std::uint32_t> welded) {
    const std::vector<DVec3>& vertices = surface_.vertices;
    const auto after = [](std::size_t at) { return at / 3 * 3 + (at + 1) % 3; };
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> steep_edges; // to their triangles
    Groups cliffs(vertices.size() / 3);
    for (std::size_t at = 0; at < vertices.size(); ++at) {
        if (is_fall(at / 3 * 3)) {
            cliffs.join(
                steep_edges.try_emplace(std::minmax(welded[at], welded[after(at)]), at / 3).first->second,
                at / 3);
        }
    }
    std::vector<double> feet_m(vertices.size() / 3, HUGE_VAL);
    for (std::size_t at = 0; at < vertices.size(); ++at) {
        feet_m[cliffs.of(at / 3)] = std::min(feet_m[cliffs.of(at / 3)], vertices[at].y);
    }
    for (std::size_t at = 0; at < vertices.size(); ++at) {
        const auto steep = steep_edges.find(std::minmax(welded[at], welded[after(at)]));
        const glm::dvec2 run = from_above(vertices[after(at)]) - from_above(vertices[at]);
        if (steep == steep_edges.end() || is_fall(at / 3 * 3) || run == glm::dvec2()) {
            continue;
        }
        const glm::dvec3 lip = (to_glm(vertices[at]) + to_glm(vertices[after(at)])) / 2.0;
        glm::dvec2 heading = glm::normalize(glm::dvec2(-run.y, run.x));
        heading *=
            glm::dot(heading, from_above(vertices[after(after(at))]) - from_above(vertices[at])) > 0 ? -1 : 1;
        MeshPlace on_mesh{static_cast<std::uint32_t>(at / 3 * 3), glm::dvec3(0.5)};
        on_mesh.shares[static_cast<int>((at + 2) % 3)] = 0;
        const glm::dvec2 flow = flow_at(on_mesh, surface_.depth_m);
        const double drop_m = lip.y - feet_m[cliffs.of(steep->second)];
        if (drop_m < least_drop_m || glm::dot(flow, heading) < 0.5 * glm::length(flow)) {
            continue;
        }
        const Fall piece{to_api(lip),
                         {static_cast<float>(heading.x), static_cast<float>(heading.y)},
                         static_cast<float>(glm::length(run)),
                         static_cast<float>(drop_m),
                         static_cast<float>(std::clamp(glm::dot(flow, heading), 0.5, fastest_flow_mps))};
        if (std::ranges::none_of(falls_,
                                 [&](Fall& fall) { return absorb(fall, piece, ground.cell_m / 2); })) {
            falls_.push_back(piece);
        }
    }
    std::vector<Segment> feet;
    for (Fall& fall : falls_) {
        fall.discharge_m3s = static_cast<float>(surface_.depth_m * fall.width_m * fall.speed_mps);
        const glm::dvec2 heading(fall.heading.x, fall.heading.y);
        const glm::dvec2 middle =
            from_above(fall.lip) + heading * (fall.speed_mps * std::sqrt(2 * fall.drop_m / gravity_mps2));
        const glm::dvec2 half = glm::dvec2(-heading.y, heading.x) * (fall.width_m / 2.0);
        feet.push_back({middle - half, middle + half, static_cast<std::uint32_t>(feet.size())});
        longest_churn_m_ = std::max(longest_churn_m_, churn_m(fall));
    }
    feet_ = Segments(std::move(feet));
}

glm::dvec2 SurfaceMotion::flow_at(const MeshPlace& on_mesh, double depth_m) const {
    constexpr double level_slope = 1e-3; // a flatter face has no clear way down
    switch (surface_.flow_mps.kind) {
    case SurfaceFlow::Kind::uniform:
        return to_glm(surface_.flow_mps.mps);
    case SurfaceFlow::Kind::mesh:
        return surface_.speed_mps.value_or(1) *
               blend(on_mesh, [&](std::size_t at) { return to_glm(surface_.vertex_flows[at]); });
    case SurfaceFlow::Kind::downhill:
        break;
    }
    const glm::dvec2 down = blend(on_mesh, [&](std::size_t at) { return slopes_[at]; });
    const double slope = glm::length(down);
    const double speed_mps = surface_.speed_mps.value_or(
        std::min(manning_speed(depth_m) * std::sqrt(slope) / River{}.manning_n, fastest_downhill_mps));
    return down * (speed_mps / std::max(slope, level_slope));
}

void SurfaceMotion::move(const MeshPlace& on_mesh, glm::dvec2 place, double depth_m,
                         ShapeSample& water) const {
    if (!flows()) {
        return;
    }
    water.flow_mps = flow_at(on_mesh, depth_m);
    water.mean_speed_mps = glm::length(water.flow_mps);
    water.heading = water.mean_speed_mps > 0 ? water.flow_mps / water.mean_speed_mps : water.heading;
    double white = white_water_on(glm::length(blend(on_mesh, [&](std::size_t at) { return slopes_[at]; }))) *
                   glm::smoothstep(0.1, 0.8, water.mean_speed_mps);
    if (const auto foot = feet_.nearest(place, longest_churn_m_)) {
        const Fall& fall = falls_[foot->number];
        const bool is_below = on_mesh.level_m < fall.lip.y - fall.drop_m / 2;
        white = std::max(white, is_below ? glm::smoothstep(1.0, 0.15, foot->distance / churn_m(fall)) : 0);
    }
    water.white_water = in_patches(white, place);
}

glm::dvec2 SurfaceMotion::mean_flow_mps() const {
    glm::dvec2 sum{};
    double area = 0;
    for (std::uint32_t first = 0; flows() && first < surface_.vertices.size(); first += 3) {
        const double own = face_of(&surface_.vertices[first]).y;
        sum += own * flow_at({first, glm::dvec3(1.0 / 3)}, surface_.depth_m);
        area += own;
    }
    return area > 0 ? sum / area : sum;
}

} // namespace tarn
