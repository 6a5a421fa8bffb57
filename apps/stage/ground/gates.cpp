#include "stage/ground/gates.hpp"

#include "core/noise.hpp"

#include <algorithm>
#include <cmath>

namespace tarn::stage {
namespace {

constexpr double footing_m = 2;
constexpr double panel_m = 4;
constexpr double most_panels = 256; // along one side of a gate, as is the next up it
constexpr double most_lifts = 16;
constexpr glm::vec3 concrete(0.30F, 0.29F, 0.265F);

bool has_same_shape(const Gate& one, const Gate& other) {
    return one.id == other.id && one.crest_m == other.crest_m && one.foot_m == other.foot_m &&
           std::ranges::equal(
               one.points, other.points, {}, [](Xz at) { return to_glm(at); },
               [](Xz at) { return to_glm(at); });
}

/// Its top is paler than its foot, where damp has stained it.
void add_block(glm::dvec3 corner, glm::dvec3 along, glm::dvec3 across, double height_m, float shade,
               Model& model) {
    const std::array sides{along, glm::dvec3(0, height_m, 0), across};
    for (int face = 0; face < 6; ++face) {
        const glm::dvec3 out = sides.at(face % 3) * (face < 3 ? 1.0 : -1.0);
        const glm::dvec3 first = corner + (face < 3 ? out : glm::dvec3());
        glm::dvec3 one = sides.at((face + 1) % 3);
        glm::dvec3 other = sides.at((face + 2) % 3);
        if (glm::dot(glm::cross(one, other), out) < 0) {
            std::swap(one, other);
        }
        for (const glm::dvec3 point :
             {first, first + one, first + one + other, first, first + one + other, first + other}) {
            const auto stain = static_cast<float>(0.86 + 0.14 * (point.y - corner.y) / height_m);
            model.vertices.push_back({to_api(glm::vec3(point)),
                                      to_api(glm::vec3(glm::normalize(out))),
                                      {},
                                      to_api(concrete * (shade * stain))});
        }
    }
}

/// Panels poured in lifts, with a pier at each joint and a coping on top.
void add_wall(glm::dvec2 from, glm::dvec2 to, const Gate& gate, double thickness_m, Model& model) {
    constexpr double lift_m = 1.8;
    constexpr double proud = 1.35; // of a pier and the coping, over the wall's thickness
    constexpr double coping_m = 0.3;
    const double length_m = glm::distance(from, to);
    const glm::dvec3 ahead = glm::dvec3(to.x - from.x, 0, to.y - from.y) / length_m;
    const glm::dvec3 across = thickness_m * glm::dvec3(-ahead.z, 0, ahead.x);
    const double height_m = gate.crest_m - gate.foot_m + footing_m - coping_m;
    const glm::dvec3 start(from.x, gate.foot_m - footing_m, from.y);
    const int panels = static_cast<int>(std::min(std::ceil(length_m / panel_m), most_panels));
    const int lifts = static_cast<int>(std::min(std::ceil(height_m / lift_m), most_lifts));
    const glm::dvec3 panel = ahead * (length_m / panels);
    const glm::dvec3 pier = ahead * (0.4 * thickness_m);
    for (int joint = 0; joint <= panels; ++joint) {
        const glm::dvec3 foot = start + panel * double(joint);
        add_block(foot - pier / 2.0 - across * (proud / 2), pier, across * proud, height_m, 0.95F, model);
        for (int lift = 0; lift < lifts && joint < panels; ++lift) {
            add_block(foot - across / 2.0 + glm::dvec3(0, height_m * lift / lifts, 0), panel, across,
                      height_m / lifts, static_cast<float>(0.85 + 0.2 * hash_unit(1, joint, lift)), model);
        }
    }
    add_block(start - pier / 2.0 - across * (proud / 2) + glm::dvec3(0, height_m, 0), ahead * length_m + pier,
              across * proud, coping_m, 1.15F, model);
}

} // namespace

bool have_same_shapes(std::span<const Gate> some, std::span<const Gate> others) {
    return std::ranges::equal(some, others, has_same_shape);
}

std::vector<Model> models_of(std::span<const Gate> gates, double cell_m) {
    constexpr double thickness_cells = 2.1;
    std::vector<Model> models(gates.size());
    for (std::size_t number = 0; const Gate& gate : gates) {
        const glm::dvec2 origin = to_glm(gate.points.front());
        for (std::size_t at = 1; at < gate.points.size(); ++at) {
            if (const glm::dvec2 from = to_glm(gate.points[at - 1]), to = to_glm(gate.points[at]);
                from != to) {
                add_wall(from - origin, to - origin, gate, thickness_cells * cell_m, models[number]);
            }
        }
        ++number;
    }
    return models;
}

void add_gates(std::span<const Gate> now, std::span<const Gate> modelled, int first_model,
               std::vector<Mover>& movers) {
    for (const Gate& gate : now) {
        const auto found =
            std::ranges::find_if(modelled, [&](const Gate& other) { return has_same_shape(gate, other); });
        if (found != modelled.end() && gate.open < 1) {
            movers.push_back({first_model + static_cast<int>(found - modelled.begin()),
                              {{gate.points.front().x, gate.top_m() - gate.crest_m, gate.points.front().z}}});
        }
    }
}

} // namespace tarn::stage
