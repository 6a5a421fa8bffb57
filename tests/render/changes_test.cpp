// The picture follows changes at run time, in the frame that they are made in.
#include "render/host.hpp"
#include "world/asking.hpp"

#include <tarn/bake.hpp>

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
    for (const glm::vec4 drawn : host().draw(world.snapshot(), take).surface) {
        ASSERT_NEAR(take.eye.y + drawn.y, 3, 0.001);
    }
}

} // namespace
} // namespace tarn::test
