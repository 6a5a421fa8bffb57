#include "editor/drawing/sketch.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>

namespace tarn::editor {
namespace {

constexpr double drape_edge = 0.04; // of the earlier picture, over which it fades out
constexpr double sky_m = 1000;

glm::dvec3 color_at(const Land& land, std::optional<glm::dvec3> ground, double pixel_m) {
    glm::dvec3 color(0.62, 0.72, 0.84);
    if (ground) {
        const double run_m = std::max(4 * pixel_m, 1.0);
        const auto rise_m = [&](double x, double z) {
            return land.terrain->height_at({ground->x + x, ground->z + z}) - ground->y;
        };
        const glm::dvec3 normal = glm::normalize(glm::dvec3(-rise_m(run_m, 0), run_m, -rise_m(0, run_m)));
        color = land.water_at(place_of(*ground)).wet()
                    ? glm::dvec3(0.12, 0.25, 0.33)
                    : glm::dvec3(0.4, 0.45, 0.3) *
                          (0.35 + 0.8 * std::max(glm::dot(normal, glm::dvec3(-0.55, 0.7, 0.45)), 0.0));
    }
    return color;
}

} // namespace

Sketch sketch(const Land& land, const Lens& lens, const Lens& earlier) {
    constexpr std::uint32_t side = Sketch::side;
    const Land bare{land.terrain};
    Sketch made;
    for (std::uint32_t index = 0; index < side * side; ++index) {
        const glm::dvec2 share = (glm::dvec2(glm::uvec2(index % side, index / side)) + 0.5) / double{side};
        const glm::dvec2 pixel = lens.view.corner + lens.view.size * share;
        const std::optional<glm::dvec3> ground = bare.pick(lens, pixel);
        made.relief.push_back(
            glm::packUnorm4x8({color_at(land, ground, ground ? lens.pixel_m(*ground) : 0), 1}));
        const std::optional<glm::dvec2> there =
            earlier.pixel_of(ground.value_or(earlier.eye + sky_m * lens.ray_through(pixel)));
        const glm::dvec2 uv = there ? *there / earlier.view.size : glm::dvec2(-1);
        const glm::dvec2 inside = glm::clamp(uv, 0.0, 1.0);
        made.drape.push_back(
            glm::packHalf4x16({inside, std::max(1 - glm::distance(uv, inside) / drape_edge, 0.0), 0}));
    }
    return made;
}

} // namespace tarn::editor
