// Where two waters meet, no rim is darker or brighter than both.
#include "render/host.hpp"

#include <tarn/bake.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace tarn::test {
namespace {

TEST(Mixing, LuminanceStaysBetweenThatOfAnyTwoWatersOverAnyBed) {
    constexpr std::array depths_m{0.3, 0.6, 1.0, 2.0, 3.0, 5.0, 8.0, 15.0, 500.0};
    constexpr std::array albedos{0.05F, 0.18F, 0.45F};
    Scene scene = lake_and_river_scene();
    scene.rivers[0].water = "muddy";
    scene.rivers[0].blend_m = 30;
    World world = must(World::open_bytes(must(bake(scene))));
    must(world.load_all());

    // Each row runs from the lake into the river, over a bed of its own.
    Take take{.eye = {184, 150, 128},
              .target = {184, 0, 128},
              .orthographic_height_m = 0.25 * depths_m.size() * albedos.size(),
              .width = 192,
              .height = depths_m.size() * albedos.size(),
              .surroundings = [](glm::dvec3) { return glm::vec3(); }}; // reflections would hide a rim
    const double first_z = take.ray(0, 0).origin.z;
    take.scene = [&](const Ray& ray) {
        const auto row = static_cast<std::size_t>(std::lround(std::abs(ray.origin.z - first_z) / 0.25));
        return Opaque{glm::vec3(albedos.at(row % albedos.size())), 50 + depths_m.at(row / albedos.size())};
    };
    const auto fill = [&](std::size_t body, WaterType water) {
        water.look = {.amplitude = 0, .foam = 0};
        must(world.change_water(world.info().bodies[body].water, water));
    };

    double worst = 0, widest = 0;
    const std::span<const WaterType> waters = water_types();
    for (std::size_t lake = 0; lake < waters.size(); ++lake) {
        for (std::size_t river = lake + 1; river < waters.size(); ++river) {
            fill(0, waters[lake]);
            fill(1, waters[river]);
            const Frame frame = host().draw(world.snapshot(), take);
            for (int row = 0; row < take.height; ++row) {
                std::vector<double> shown(take.width);
                for (int column = 0; column < take.width; ++column) {
                    shown[column] = glm::dot(frame.at(column, row), {0.2126F, 0.7152F, 0.0722F});
                }
                const auto [low, high] = std::minmax(shown.front(), shown.back());
                const double beyond =
                    std::max(1 - std::ranges::min(shown) / low, std::ranges::max(shown) / high - 1);
                EXPECT_LT(beyond, 0.1)
                    << waters[lake].name << " and " << waters[river].name << ", row " << row;
                worst = std::max(worst, beyond);
                widest = std::max(widest, high / low);
            }
        }
    }
    fmt::print("furthest beyond both waters: {:.1f}%\n", 100 * worst);
    EXPECT_GT(widest, 50) << "the rows do not join two waters";
}

} // namespace
} // namespace tarn::test
