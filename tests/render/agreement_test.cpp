// The drawn surface against the CPU's ray cast.
#include "render/host.hpp"

#include "core/noise.hpp"

#include <tarn/bake.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace tarn::test {
namespace {

struct Agreement {
    double coverage = 0;    // of pixels that both call water, or neither
    double heights = 0;     // of those within 30 m, the share within 5 cm
    double water_share = 0; // of the picture
    int holes = 0;          // dry pixels whose eight neighbours the reference calls water too
};

using Surface = std::vector<glm::vec4>;

Surface cast(const Snapshot& world, const Take& take, double time_s) {
    std::vector<Ray> rays;
    rays.reserve(static_cast<std::size_t>(take.width) * take.height);
    for (int pixel = 0; pixel < take.pixels(); ++pixel) {
        rays.push_back(take.ray(pixel));
    }
    std::vector<RayHit> hits(rays.size());
    must(cast_rays(world, time_s, rays, hits));
    Surface surface;
    for (const RayHit& hit : hits) {
        surface.emplace_back(to_glm(hit.position) - take.eye, hit.hit ? 1 : 0);
    }
    return surface;
}

Agreement compare(const Surface& drawn, const Surface& reference, int width) {
    const auto count = static_cast<int>(drawn.size());
    Agreement agreement;
    double near = 0;
    for (int pixel = 0; pixel < count; ++pixel) {
        const bool wet = reference[pixel].w > 0;
        agreement.coverage += wet == (drawn[pixel].w > 0) ? 1 : 0;
        agreement.water_share += wet ? 1.0 / count : 0;
        if (wet && drawn[pixel].w > 0 && glm::length(glm::vec3(reference[pixel])) < 30) {
            ++near;
            agreement.heights += std::abs(drawn[pixel].y - reference[pixel].y) <= 0.05 ? 1 : 0;
        }
        bool surrounded = true;
        for (int neighbour = 0; neighbour < 9; ++neighbour) {
            surrounded =
                surrounded &&
                reference[std::clamp(pixel + (neighbour / 3 - 1) * width + neighbour % 3 - 1, 0, count - 1)]
                        .w > 0;
        }
        agreement.holes += surrounded && drawn[pixel].w <= 0 ? 1 : 0;
    }
    agreement.coverage /= count;
    agreement.heights /= near;
    return agreement;
}

void expect_agreement(const char* name, const Surface& drawn, const Surface& reference, int width,
                      const Agreement& least = {.coverage = 0.9991, .heights = 0.9967}) {
    const Agreement agreement = compare(drawn, reference, width);
    fmt::print("{}: coverage {:.3f}%, heights {:.3f}%\n", name, 100 * agreement.coverage,
               100 * agreement.heights);
    EXPECT_GT(agreement.water_share, 0.05) << name;
    EXPECT_GE(agreement.coverage, least.coverage) << name;
    EXPECT_GE(agreement.heights, least.heights) << name;
    EXPECT_EQ(agreement.holes, 0) << name;
}

void check_both_paths(const Snapshot& world, Take take, double time_s) {
    SCOPED_TRACE(fmt::format("from ({}, {}, {}) at {} s", take.eye.x, take.eye.y, take.eye.z, time_s));
    const Surface reference = cast(world, take, time_s);
    take.tessellation = Tessellation::raster;
    const Surface raster = host().draw(world, take, time_s).surface;
    expect_agreement("raster against the ray cast", raster, reference, take.width);
    if (host().can_compute()) {
        take.tessellation = Tessellation::compute;
        const Surface compute = host().draw(world, take, time_s).surface;
        expect_agreement("compute against the ray cast", compute, reference, take.width);
        expect_agreement("compute against raster", compute, raster, take.width,
                         {.coverage = 1, .heights = 0.9998});
    }
}

glm::dvec3 over_water(const Snapshot& world, double x, double z, double height_m, double time_s) {
    return {x, water_at(world, x, z, time_s).surface_m + height_m, z};
}

TEST(Agreement, LakeAndRiverFromAboveAndAtAGrazingAngle) {
    const Snapshot world = baked(lake_and_river_scene());
    check_both_paths(world, {.eye = {195, 122, 135}, .target = {195, 100, 128}}, 1);
    check_both_paths(world, {.eye = {150, 100.5, 150}, .target = {170, 100, 100}}, 2);
    check_both_paths(world, {.eye = {330, 120, 128}, .target = {330, 100, 128}}, 3);
    check_both_paths(world, {.eye = over_water(world, 300, 128, 0.5, 4), .target = {340, 102, 128}}, 4);
}

TEST(Agreement, SeaFromAboveAndHalfAMetreOverMetreWaves) {
    const Snapshot world = baked(sea_scene());
    check_both_paths(world, {.eye = {256, 20, 256}, .target = {256, 0, 250}}, 5);
    for (const double time_s : {0.0, 1.3, 2.6}) {
        const glm::dvec3 eye = over_water(world, 256, 256, 0.5, time_s);
        check_both_paths(world,
                         {.eye = eye, .target = eye + glm::dvec3(std::cos(time_s), -0.05, std::sin(time_s))},
                         time_s);
    }
}

TEST(Agreement, WavesTwoMetresHigh) {
    check_both_paths(baked(sea_scene({13, 270, 60'000})), {.eye = {256, 5, 256}, .target = {270, 0, 250}}, 9);
}

TEST(Agreement, ADryPitBesideALakeShowsNoWater) {
    Scene scene = lake_and_river_scene();
    scene.terrain =
        terrain_of(128, 4, [](double x, double z) { return std::hypot(x - 72, z - 128) < 14 ? 90 : 100.5; });
    const Snapshot world = baked(scene);
    const Take take{.eye = {85, 125, 128}, .target = {85, 90, 128}, .fov_deg = 70};
    const Frame frame = host().draw(world, take);
    int lake_pixels = 0;
    for (int pixel = 0; pixel < take.pixels(); ++pixel) {
        lake_pixels += frame.wet(pixel) ? 1 : 0;
        if (take.ray(pixel).direction.x < 0) {
            ASSERT_EQ(frame.color[pixel], take.sky);
        }
    }
    EXPECT_GT(lake_pixels, 1000);
    EXPECT_FALSE(water_at(world, 72, 128).wet());
}

TEST(Agreement, SurfOnABeach) {
    check_both_paths(baked(beach_scene()), {.eye = {195, 3, 128}, .target = {170, 0, 140}}, 7);
}

TEST(Agreement, SwellSwashAndATide) {
    Scene scene = beach_scene({5});
    scene.swells = {{1, 10, 260}, {0.5, 7, 310}};
    World world = must(World::open_bytes(must(bake(scene))));
    must(world.load_all());
    for (const double level_m : {0.0, 1.2, -0.8}) {
        must(world.change_level(0, level_m));
        const double shore_x = 200 + 25 * level_m;
        for (const auto& [x, time_s] :
             {std::pair{shore_x + 4, 2.0}, {shore_x + 4, 7.0}, {shore_x - 45, 4.0}}) {
            const Take take{.eye = {x, level_m + 14, 122}, .target = {x, level_m, 128}};
            const Agreement agreement = compare(host().draw(world.snapshot(), take, time_s).surface,
                                                cast(world.snapshot(), take, time_s), take.width);
            fmt::print("coverage {:.3f}%, heights {:.3f}%\n", 100 * agreement.coverage,
                       100 * agreement.heights);
            EXPECT_GT(agreement.water_share, 0.1);
            EXPECT_GE(agreement.coverage, 0.99);
            EXPECT_GE(agreement.heights, 0.9967);
        }
    }
}

TEST(Agreement, AFloodAsItRuns) {
    World world = must(World::open_bytes(must(bake(flood_scene()))));
    must(world.load_all());
    for (const auto& [x, time_s] :
         {std::pair{28.0, 0.0}, {38.0, 2.01}, {60.0, 6.0}, {64.0, 6.02}, {70.0, 30.0}}) {
        must(world.advance(time_s));
        const Take take{.eye = {x + 4, 23, 66}, .target = {x, 10, 64}};
        const Agreement agreement = compare(host().draw(world.snapshot(), take, time_s).surface,
                                            cast(world.snapshot(), take, time_s), take.width);
        fmt::print("coverage {:.3f}%, heights {:.3f}%\n", 100 * agreement.coverage, 100 * agreement.heights);
        EXPECT_GT(agreement.water_share, 0.1);
        EXPECT_GE(agreement.coverage, 0.998);
        EXPECT_GE(agreement.heights, 0.9967);
    }
}

TEST(Agreement, RapidsAndTheHeaveOfAPool) {
    const Snapshot world = baked(rapids_scene());
    for (const auto& [x, time_s] : {std::pair{30.0, 2.0}, {56.0, 500.3}, {106.0, 7.0}}) {
        const double level_m = water_at(world, x, 63).level_m;
        const Take take{.eye = {x - 3, level_m + 5, 63}, .target = {x, level_m, 63}};
        const Surface reference = cast(world, take, time_s);
        const Agreement agreement = compare(host().draw(world, take, time_s).surface, reference, take.width);
        fmt::print("coverage {:.3f}%, heights {:.3f}%\n", 100 * agreement.coverage, 100 * agreement.heights);
        EXPECT_GE(agreement.coverage, 0.995);
        EXPECT_GE(agreement.heights, 0.9967);
        EXPECT_GT(std::ranges::count_if(
                      reference,
                      [&](glm::vec4 hit) {
                          return hit.w > 0 &&
                                 std::abs(take.eye.y + hit.y -
                                          water_at(world, take.eye.x + hit.x, take.eye.z + hit.z).level_m) >
                                     0.1;
                      }),
                  take.pixels() / 20);
    }
}

TEST(Agreement, AHundredKilometresOutAndThirtyDaysOn) {
    check_both_paths(baked(sea_scene()),
                     {.eye = {100'000.3, 4, -100'000.7}, .target = {100'020, 0, -100'000}}, 30 * 86'400.0);
}

TEST(Agreement, ALookChangesPictureAndQueriesAlike) {
    Scene scene = sea_scene({7});
    scene.ocean->look = WaterLook{.amplitude = 1.3F, .scale = 2, .speed = 0.6F};
    check_both_paths(baked(scene), {.eye = {256, 5, 256}, .target = {270, 0, 250}}, 86'400.4);
}

TEST(Agreement, StraightDownWithoutPerspective) {
    const Snapshot world = baked(lake_and_river_scene());
    const Take take{.eye = {200, 300, 128}, .target = {200, 0, 128}, .orthographic_height_m = 140};
    const Agreement agreement = compare(host().draw(world, take).surface, cast(world, take, 0), take.width);
    EXPECT_GT(agreement.water_share, 0.2);
    EXPECT_GE(agreement.coverage, 0.999);
}

TEST(Agreement, NoPixelBelowTheHorizonLacksWaterInAFlightOverTheSea) {
    const Snapshot world = baked(sea_scene());
    for (int step = 0; step < 16; ++step) {
        const glm::dvec3 eye(-900 + 130 * step, 1.2 * std::pow(1.6, step), 250);
        const Take take{.eye = eye,
                        .target = eye + glm::dvec3(std::cos(step), -hash_unit(1, step), std::sin(step)),
                        .roll_deg = 40 * hash_unit(2, step),
                        .width = 96,
                        .height = 54};
        const Frame frame = host().draw(world, take, step);
        int dry = 0;
        for (int pixel = 0; pixel < take.pixels(); ++pixel) {
            dry += take.ray(pixel).direction.y < -0.002 && !frame.wet(pixel) ? 1 : 0;
        }
        EXPECT_EQ(dry, 0) << "at step " << step;
    }
}

} // namespace
} // namespace tarn::test
