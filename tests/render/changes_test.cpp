// The picture follows changes at run time, in the frame that they are made in.
#include "render/host.hpp"
#include "world/asking.hpp"

#include <tarn/bake.hpp>
#include <tarn/floating.hpp>

namespace tarn::test {
namespace {

/// The share of pixels in which the picture and the ray cast agree: both dry, or at heights within 5 cm.
double agreement(const World& world, const Take& take) {
    const Frame frame = host().draw(world.snapshot(), take, 3);
    int agreeing = 0;
    for (int pixel = 0; pixel < take.pixels(); ++pixel) {
        const Ray ray = take.ray(pixel);
        RayHit hit;
        must(cast_rays(world.snapshot(), 3, {&ray, 1}, {&hit, 1}));
        const bool same_height = std::abs(take.eye.y + frame.surface[pixel].y - hit.position.y) < 0.05;
        agreeing += hit.hit == frame.wet(pixel) && (!hit.hit || same_height) ? 1 : 0;
    }
    return agreeing / static_cast<double>(take.width * take.height);
}

TEST(Picture, FollowsARaisedLakeAndPoolsThatComeMoveAndGo) {
    World world = loaded(must(bake(lake_and_river_scene())));
    const Take lake{.eye = {195, 130, 150}, .target = {195, 100, 128}, .width = 96, .height = 54};
    const Take land{.eye = {300, 140, 30}, .target = {300, 120, 20}, .width = 96, .height = 54};
    const Frame first = host().draw(world.snapshot(), lake, 3);
    must(world.change_level(0, 100.2));
    EXPECT_GT(agreement(world, lake), 0.98);
    const PoolId pool =
        must(world.add_pool({.outline = rectangle({170, 120}, {185, 135}), .level_m = 100.6}));
    EXPECT_GT(agreement(world, lake), 0.96);
    must(world.move_pool(pool, {120, 19.4, -107}));
    EXPECT_GT(agreement(world, land), 0.98);
    must(world.remove_pool(pool));
    must(world.change_level(0, 100));
    EXPECT_EQ(host().draw(world.snapshot(), lake, 3).surface, first.surface);
}

TEST(Picture, FollowsTideWindAndWaterAtSea) {
    World world = loaded(must(bake(sea_scene())));
    const Take take{.eye = {256, 12, 256}, .target = {256, 0, 250}, .width = 96, .height = 54};
    host().draw(world.snapshot(), take);
    must(world.change_level(0, 3, 10));
    must(world.change_wind(6, 20, 10));
    must(world.advance(4));
    EXPECT_GT(agreement(world, take), 0.99);
    must(world.change_water(0, water_named("oil", 0)));
    must(world.advance(10));
    // Straight down, as a rasteriser may round a vertex to a sixteenth of a pixel.
    for (const glm::vec4 drawn :
         host().draw(world.snapshot(), {.eye = take.eye, .target = {256, 0, 256}}).surface) {
        ASSERT_NEAR(take.eye.y + drawn.y, 3, 0.001);
    }
}

TEST(Picture, ShowsARiverUnderAnAqueductAndACellarUnderALake) {
    World world = loaded(must(bake(lake_and_river_scene())));
    must(world.add_pool({.outline = rectangle({300.3, 100}, {303.6, 160}), .level_m = 108}));
    must(world.add_pool({.outline = rectangle({140, 118}, {160, 138}), .level_m = 80}));
    EXPECT_GT(agreement(world, {.eye = {296, 104.5, 128}, .target = {302, 101, 128}, .fov_deg = 45}), 0.99);
    EXPECT_GT(agreement(world, {.eye = {298, 120, 128}, .target = {302, 101, 128}, .fov_deg = 45}), 0.98);
    EXPECT_GT(agreement(world, {.eye = {146, 83, 128}, .target = {150, 80, 128}, .fov_deg = 45}), 0.98);
}

TEST(Picture, LakesAtAnyHeightHaveTheirOwnLevelAndWater) {
    const std::array levels_m{-400.0, 0.0, 4000.0};
    const std::array waters{"peat", "glacial", "spring"};
    Scene scene{.terrain = terrain_of(
                    96, 8, [&](double x, double) { return levels_m[static_cast<int>(x / 256)] + 1; })};
    for (int lake = 0; lake < 3; ++lake) {
        const double x = 128 + 256 * lake;
        scene.lakes.push_back({.name = waters[lake],
                               .shore = {{x - 40, 128}, {x, 88}, {x + 40, 128}, {x, 168}},
                               .level_m = levels_m[lake],
                               .water = waters[lake]});
    }
    const World world = loaded(must(bake(scene)));
    std::vector<glm::vec3> depths;
    for (int lake = 0; lake < 3; ++lake) {
        const glm::dvec3 middle(128 + 256 * lake, levels_m[lake], 128);
        const Take above{.eye = middle + glm::dvec3(0, 6, 2), .target = middle, .width = 48, .height = 28};
        const Frame frame = host().draw(world.snapshot(), above, 3);
        for (const glm::vec4 drawn : frame.surface) {
            const glm::dvec3 point = above.eye + glm::dvec3(drawn);
            ASSERT_NEAR(point.y, water_at(world.snapshot(), point.x, point.z, 3).surface_m, 0.01);
        }
        const Take below{.eye = middle - glm::dvec3(0, 1, 0),
                         .target = middle + glm::dvec3(5, -2, 0),
                         .width = 9,
                         .height = 9};
        depths.push_back(host().draw(world.snapshot(), below, 3).at(4, 4));
    }
    EXPECT_GT(depths[0].r, depths[0].b); // peat absorbs blue, and pure water red
    EXPECT_GT(depths[2].b, depths[2].r);
    EXPECT_GT(depths[1].g, 3 * depths[2].g); // rock flour scatters
}

TEST(Picture, AThousandWatersEachHaveTheirOwnColour) {
    FileIndex index = brook::index(0);
    while (index.info.waters.size() < 1000) {
        WaterType& water =
            index.info.waters.emplace_back(water_named(std::to_string(index.info.waters.size()), 0));
        water.absorption_per_m.x = 2 - 0.0019F * static_cast<float>(index.info.waters.size());
    }
    const World world = loaded(write_world(index, [](glm::dvec2 place) {
        const auto water = static_cast<std::uint16_t>(std::min(2 + place.x * 2, 999.0));
        return Texel{.level_m = 10, .shore_m = 20, .body = 0, .water = water, .river_water = water};
    }));
    const Frame frame = host().draw(world.snapshot(), {.eye = {250, 50, 64},
                                                       .target = {250, 0, 64},
                                                       .orthographic_height_m = 10,
                                                       .width = 49,
                                                       .height = 1,
                                                       .scene = floor_at(9, glm::vec3(9), glm::vec3(1))});
    for (int column = 1; column < frame.width; ++column) {
        ASSERT_GT(frame.at(column, 0).r, frame.at(column - 1, 0).r) << column;
    }
}

TEST(Picture, NeitherCracksNorJumpsAsTilesArriveInAFlight) {
    World world = opened(isles::file(4096, 6));
    double most_changed = 0;
    for (int second = 0; second < 8; ++second) {
        // At 100 m/s towards an island, with the tiles of a second ago and then with this second's.
        const glm::dvec3 eye(-400 + 100 * second, 60, 1000);
        const Take take{.eye = eye, .target = eye + glm::dvec3(100, -15, 0), .fov_deg = 40};
        const Frame before = host().draw(world.snapshot(), take, second);
        const Interest camera{{eye.x, eye.z}, 600};
        must(world.stream({.interests = {&camera, 1}, .most_loads = 1000}));
        const Frame after = host().draw(world.snapshot(), take, second);
        double changed = 0;
        for (int pixel = 0; pixel < take.pixels(); ++pixel) {
            const bool jumped =
                after.wet(pixel) && glm::distance(before.color[pixel], after.color[pixel]) > 0.02;
            changed += before.wet(pixel) != after.wet(pixel) || jumped ? 1 : 0;
        }
        most_changed = std::max(most_changed, changed / take.pixels());
    }
    EXPECT_GT(world.snapshot().loaded_tile_count(), 10U);
    EXPECT_LT(most_changed, 0.002);
}

TEST(Picture, AnOpenHullInWavesStaysDryFromOutsideAndWithin) {
    World world = loaded(must(bake(sea_scene())));
    const glm::dvec3 middle(256, 0.25, 256);
    const glm::dvec3 half(2, 1.25, 1);
    const Hull hull{must(Solid::box({4, 2.5, 2})), {to_api(middle)}};
    // The host draws a box without a lid, whose inner faces lie just within the hull.
    const auto box = [&](const Ray& ray) {
        const glm::dvec3 a = (middle - 0.97 * half - to_glm(ray.origin)) / to_glm(ray.direction);
        const glm::dvec3 b = (middle + 0.97 * half - to_glm(ray.origin)) / to_glm(ray.direction);
        const glm::dvec3 enters = glm::min(a, b);
        const glm::dvec3 leaves = glm::max(a, b);
        const double in = std::max({enters.x, enters.y, enters.z});
        const double out = std::min({leaves.x, leaves.y, leaves.z});
        if (in > out || out < 0 || (in < 0 && out == leaves.y && ray.direction.y > 0)) {
            return Opaque{glm::vec3(1)};
        }
        return in > 0 && in != enters.y ? Opaque{{0, 0.5F, 0}, in} : Opaque{{0.5F, 0, 0}, out};
    };
    for (const glm::dvec3 eye : {glm::dvec3(255, 5, 257), glm::dvec3(255, -0.8, 256.2)}) {
        const Take take{.eye = eye, .target = middle + glm::dvec3(1, -0.6, 0), .fov_deg = 80, .scene = box};
        const auto spoiled = [&] {
            const Frame frame = host().draw(world.snapshot(), take, 2);
            int count = 0;
            for (int pixel = 0; pixel < take.pixels(); ++pixel) {
                const glm::vec3 lining(0.5F, 0, 0);
                count += box(take.ray(pixel)).radiance == lining && frame.color[pixel] != lining ? 1 : 0;
            }
            return count;
        };
        must(world.set_hulls({}));
        EXPECT_GT(spoiled(), 100);
        must(world.set_hulls({&hull, 1}));
        EXPECT_EQ(spoiled(), 0);
    }
}

} // namespace
} // namespace tarn::test
