// What an artist paints or asks of a water shows in the picture.
#include "render/measures.hpp"

#include <fmt/core.h>

namespace tarn::test {
namespace {

const std::vector<Xz> patch{{240, 240}, {272, 240}, {272, 272}, {240, 272}};

TEST(Painted, FlowCarriesPaintedFoam) {
    Scene scene = flat_sea_scene();
    scene.paints = {{.outline = patch, .flow_mps = Xz{0.7, 0}, .foam = 0.5}};
    const Snapshot world = baked(scene);
    Take take = from_above({256, 50, 256}, 60, 192, 24).showing("foam");
    take.orthographic_height_m = 1.5;
    constexpr double step_s = 0.25;
    const Frame before = host().draw(world, take, 10);
    const auto [lag, likeness] = best_shift(before, host().draw(world, take, 10 + step_s), 60);
    EXPECT_GT(mean_red(before), 0.1);
    EXPECT_GT(likeness, 0.5);
    EXPECT_NEAR(lag * take.orthographic_height_m / take.height / step_s, 0.7, 0.03);
    take.eye.x = take.target.x = 300;
    EXPECT_EQ(mean_red(host().draw(world, take, 10)), 0);
}

TEST(Painted, DrynessAndWavesAreTheSameInPictureAndQueries) {
    Scene scene = sea_scene({7, 270, 30'000});
    scene.paints = {{.outline = patch, .dry = true},
                    {.points = {{220, 200}, {220, 300}}, .width_m = 12, .fade_m = 8, .waves = 0.2}};
    const Snapshot world = baked(scene);
    const Take take = from_above({246, 60, 256}, 50, 192, 96);
    const Frame frame = host().draw(world, take, 3);
    int dry = 0;
    for (int pixel = 0; pixel < take.pixels(); ++pixel) {
        const Ray ray = take.ray(pixel);
        const glm::dvec3 level =
            to_glm(ray.origin) - to_glm(ray.direction) * (ray.origin.y / ray.direction.y);
        const double outside_m = std::max(std::abs(level.x - 256), std::abs(level.z - 256)) - 16;
        if (std::abs(outside_m) < 1.5) {
            continue;
        }
        ASSERT_EQ(frame.wet(pixel), outside_m > 0) << level.x << ", " << level.z;
        ASSERT_EQ(water_at(world, level.x, level.z).wet(), outside_m > 0);
        dry += outside_m < 0 ? 1 : 0;
        if (const glm::dvec3 drawn = take.eye + glm::dvec3(frame.surface[pixel]); outside_m > 0) {
            ASSERT_NEAR(drawn.y, water_at(world, drawn.x, drawn.z, 3).surface_m, 0.08)
                << level.x << ", " << level.z;
        }
    }
    EXPECT_GT(dry, 1000);
}

/// From straight above, less the sky's reflection.
glm::vec3 color_of(const WaterType& water, double depth_m, float bed_radiance, float sun = 1) {
    Scene scene = flat_sea_scene();
    scene.waters = {water};
    scene.ocean->water = water.name;
    scene.ocean->look = water.look;
    scene.ocean->look->amplitude = scene.ocean->look->foam = 0;
    Take take = from_above({256, 10, 256}, 4, 16, 16);
    take.sky = {};
    take.scene = floor_at(-depth_m, glm::vec3(bed_radiance), take.sky);
    // It is a little off the zenith, so that its glitter is out of view.
    take.frame.sun = {.direction = {0.2F, 0.98F, 0}, .irradiance = Vec3{sun, sun, sun}};
    return host().draw(baked(scene), take).at(8, 8);
}

TEST(Asked, ColourIsThatOfMatteGroundInTheSameSun) {
    const auto matte = static_cast<float>(0.98 / pi); // the radiance of white ground
    for (const Appearance& wanted :
         {Appearance{Vec3{0.02F, 0.07F, 0.05F}, 1.5, 3}, Appearance{Vec3{0.09F, 0.05F, 0.01F}, {}, 0.4}}) {
        const WaterType water = must(water_with(wanted, *find_water_type("alpine")));
        const glm::vec3 seen =
            color_of(water, wanted.color_depth_m.value_or(25), Appearance::bed_albedo * matte) / matte;
        fmt::print("seen as {:.4f}, {:.4f}, {:.4f}\n", seen.r, seen.g, seen.b);
        EXPECT_LT(glm::length(seen / to_glm(*wanted.color) - 1.0F), 0.1);

        const auto contrast = [&](double depth_m) {
            return color_of(water, depth_m, 1) - color_of(water, depth_m, 0);
        };
        const glm::vec3 left = contrast(*wanted.visibility_m + 0.1) / contrast(0.1);
        EXPECT_NEAR(std::max({left.r, left.g, left.b}), 0.02, 0.004);
    }
}

TEST(Asked, GlowShowsInTheDarkAndFoamHasItsColour) {
    WaterType lava = must(water_with({.visibility_m = 0.05}, *find_water_type("muddy")));
    lava.look.glow_red = 3;
    lava.look.glow_green = 0.5;
    const glm::vec3 seen = color_of(lava, 5, 0, 0);
    EXPECT_LT(glm::distance(seen, {3, 0.5, 0}), 0.1);

    Scene scene = flat_sea_scene();
    scene.paints = {{.outline = patch, .foam = 1}};
    const Take take = from_above({256, 10, 256}, 30, 32, 32);
    const Frame white = host().draw(baked(scene), take);
    scene.ocean->look->foam_red = 0.25;
    const Frame tinted = host().draw(baked(scene), take);
    EXPECT_NEAR(mean_red(tinted) / mean_red(white), 0.25, 0.08);
    EXPECT_NEAR(tinted.at(16, 16).g, white.at(16, 16).g, 1e-3);
}

} // namespace
} // namespace tarn::test
