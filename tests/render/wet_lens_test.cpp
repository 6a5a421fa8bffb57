// What lies close to a wet lens: motes, and the meniscus.
#include "render/measures.hpp"

#include <fmt/core.h>

namespace tarn::test {
namespace {

/// Flat, and so dark that only motes show in it.
Snapshot sea_that_scatters(float per_m) {
    Scene scene = flat_sea_scene();
    scene.waters = {{"test", {0.05F, 0.05F, 0.05F}, {per_m, per_m, per_m}, 1e-6F}};
    scene.ocean->water = "test";
    return baked(scene);
}

Take diving(float sun, float sky) {
    Take take{
        .eye = {256, -6, 256}, .target = {266, -6, 256}, .width = 320, .height = 180, .sky = glm::vec3(sky)};
    take.frame.sun = {.direction = {0.6F, 0.8F, 0}, .irradiance = {sun, sun, sun}};
    take.scene = [](const Ray&) { return Opaque{{}, 5}; };
    return take;
}

int specks_in(const Frame& frame) {
    int count = 0;
    for (std::size_t pixel = 1; pixel < frame.color.size(); ++pixel) {
        count += frame.color[pixel].r > 1e-3 && frame.color[pixel - 1].r <= 1e-3 ? 1 : 0;
    }
    return count;
}

TEST(Motes, AreMoreInTurbidWaterAndShowOnlyInLight) {
    const Snapshot turbid = sea_that_scatters(1);
    const int many = specks_in(host().draw(turbid, diving(4, 0)));
    const int few = specks_in(host().draw(sea_that_scatters(0.03F), diving(4, 0)));
    fmt::print("{} specks in turbid water, {} in clear\n", many, few);
    EXPECT_GT(few, 10);
    EXPECT_GT(many, 2 * few);
    EXPECT_GT(specks_in(host().draw(turbid, diving(0, 1))), few);
    EXPECT_EQ(mean_red(host().draw(turbid, diving(0, 0))), 0);
}

TEST(Motes, KeepTheirPlacesAsTheCameraMovesDriftWithTimeAndHideBehindThings) {
    const Snapshot world = sea_that_scatters(1);
    Take take = diving(4, 1);
    const Frame first = host().draw(world, take, 1);
    EXPECT_GT(correlation(first, host().draw(world, take, 1.01), {}), 0.9);
    EXPECT_LT(correlation(first, host().draw(world, take, 3), {}), 0.3);

    take.eye.z += 0.02; // to the right, so that they pass to the left
    take.target.z += 0.02;
    EXPECT_LT(best_shift(first, host().draw(world, take, 1), 12).pixels, -0.5);

    take.scene = [](const Ray&) { return Opaque{{}, 0.1}; };
    EXPECT_LT(specks_in(host().draw(world, take, 1)), specks_in(first) / 50);
}

TEST(Meniscus, IsADarkBandUnderABrightThreadAlongTheWaterlineAtAnyRoll) {
    const Snapshot world = sea_that_scatters(0);
    for (const double roll_deg : {0, 30, 90, 180}) {
        // A grey wall just beyond the lens, under a white sky.
        Take take{.eye = {256, 0.01, 256},
                  .target = {266, 0.01, 256},
                  .roll_deg = roll_deg,
                  .width = 320,
                  .height = 320};
        take.scene = [](const Ray& ray) { return Opaque{glm::vec3(0.2F), 0.06 / ray.direction.x}; };
        const Frame frame = host().draw(world, take);
        glm::dvec2 dark{}, bright{}; // the sum of their pixels' heights over the water, and their count
        for (int pixel = 0; pixel < take.pixels(); ++pixel) {
            const Ray ray = take.ray(pixel);
            const glm::dvec2 counted(0.01 + near_m * ray.direction.y / ray.direction.x, 1);
            dark += frame.color[pixel].g < 0.1 ? counted : glm::dvec2();
            bright += frame.color[pixel].g > 0.3 ? counted : glm::dvec2();
        }
        ASSERT_GT(std::min(dark.y, bright.y), 0.5 * take.width) << roll_deg;
        EXPECT_NEAR(dark.x / dark.y, 0, 0.002) << roll_deg;
        EXPECT_NEAR(bright.x / bright.y, 0, 0.002) << roll_deg;
        EXPECT_GT(bright.x / bright.y, dark.x / dark.y) << roll_deg;
    }
}

} // namespace
} // namespace tarn::test
