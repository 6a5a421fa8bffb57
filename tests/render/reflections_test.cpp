// What the water mirrors beyond the frame, against rays traced on the CPU and against larger frames.
#include "golden/scenery.hpp"
#include "render/host.hpp"
#include "world/state.hpp"

#include <tarn/bake.hpp>

#include <fmt/core.h>

namespace tarn::test {
namespace {

constexpr double lake_m = 100;
const glm::vec3 red{0.9F, 0.05F, 0.05F};

const Snapshot& calm_lake() {
    static const Snapshot world = baked(lake_in_hills_scene());
    return world;
}

/// It looks down so far that the hills which it mirrors are out of frame.
Take over_the_lake(double bearing_rad, std::vector<Box> boxes = {}) {
    const glm::dvec3 ahead(std::cos(bearing_rad), 0, std::sin(bearing_rad));
    const glm::dvec3 eye = glm::dvec3(512, lake_m + 6, 512) - 40.0 * ahead;
    return set_in({.ground = lake_in_hills_scene().terrain, .boxes = std::move(boxes), .sun = 2},
                  {eye, eye + ahead - glm::dvec3(0, 0.36, 0), 0, 36});
}

Take with_cube_at(Take take, glm::dvec3 position) {
    take.cube_position = position;
    take.cube_side = 128;
    return take;
}

Take with_mirror_at(Take take, double level_m) {
    take.mirror_level_m = level_m;
    return take;
}

/// The middle of a frame that has `more` pixels on each side.
Frame crop_of_larger(const Snapshot& world, const Take& take, glm::ivec2 more) {
    Take larger = take;
    larger.width += 2 * more.x;
    larger.height += 2 * more.y;
    larger.fov_deg =
        2 * glm::degrees(std::atan(std::tan(glm::radians(take.fov_deg) / 2) * larger.height / take.height));
    const Frame whole = host().draw(world, larger);
    Frame crop{take.width};
    for (int pixel = 0; pixel < take.pixels(); ++pixel) {
        crop.color.push_back(whole.at(more.x + pixel % take.width, more.y + pixel / take.width));
    }
    return crop;
}

/// Of the "reflections" view, against a level mirror wherever there is water.
double decibels_from_a_mirror(const Snapshot& world, const Take& take) {
    const Frame drawn = host().draw(world, take.showing("reflections"));
    Frame traced = drawn;
    for (int pixel = 0; pixel < take.pixels(); ++pixel) {
        if (const DVec3 sight = take.ray(pixel).direction; drawn.wet(pixel)) {
            const Ray ray{to_api(take.eye + glm::dvec3(drawn.surface[pixel])), {sight.x, -sight.y, sight.z}};
            traced.color[pixel] = take.scene(ray).radiance;
        }
    }
    return decibels(drawn, traced);
}

TEST(Reflections, ACalmLakeMirrorsWhatATallerFrameShows) {
    for (const double bearing_rad : {0.3, 2.0, 4.4}) {
        SCOPED_TRACE(bearing_rad);
        const Take plain = over_the_lake(bearing_rad);
        const auto against_taller = [&](const Take& take) {
            return decibels(host().draw(calm_lake(), take), crop_of_larger(calm_lake(), take, {0, 120}));
        };
        const double sky = against_taller(plain);
        const double placed = against_taller(with_cube_at(plain, {530, lake_m + 2, 490}));
        const double planar = against_taller(with_mirror_at(plain, lake_m));
        fmt::print("{:.1f} dB with a sky, {:.1f} with a placed cube map, {:.1f} with a planar image\n", sky,
                   placed, planar);
        EXPECT_LT(sky, 25);
        EXPECT_GT(placed, 30);
        EXPECT_GT(planar, 30);
    }
}

TEST(Reflections, TheHeightMapPlacesACubeMapThatWasTakenElsewhere) {
    for (const glm::dvec3 position : {glm::dvec3(600, lake_m + 2, 560), glm::dvec3(450, lake_m + 40, 420)}) {
        const Take placed = with_cube_at(over_the_lake(0.3), position);
        Take unplaced = placed;
        unplaced.adjust = [](ViewFrame& frame) { frame.surroundings_position.reset(); };
        EXPECT_GT(decibels_from_a_mirror(calm_lake(), placed),
                  decibels_from_a_mirror(calm_lake(), unplaced) + 4);
    }
}

TEST(Reflections, AWorldWithoutAHeightMapTakesTheCubeMapForASky) {
    const Snapshot sea = baked(flat_sea_scene());
    ASSERT_TRUE(sea.state().resident->index.height_map.empty());
    const Take placed = with_cube_at(set_in({}, {{0, 5, 0}, {10, 0, 0}}), {80, 2, 30});
    Take unplaced = placed;
    unplaced.adjust = [](ViewFrame& frame) { frame.surroundings_position.reset(); };
    EXPECT_EQ(host().draw(sea, placed).color, host().draw(sea, unplaced).color);
}

TEST(Reflections, FarSeaDoesNotMirrorTheTreesBesideTheCubeMap) {
    // A wooded island lies east of the cube map, and the camera looks east from well south of both.
    const auto island = [](double x, double z) {
        return std::max(8 - 0.002 * (std::pow(x - 300, 2) + std::pow(z - 100, 2)), -9.0);
    };
    for (const double wind_mps : {0.0, 6.0}) {
        const Snapshot sea = baked(
            {.terrain = terrain_of(64, 8, island), .bake_cell_m = 4, .wind = {wind_mps}, .ocean = Ocean{}});
        const Take placed =
            with_cube_at(set_in({.boxes = {{{270, 0, 70}, {330, 24, 130}, red}}, .to_sun = {-1, 1, 0}},
                                {{200, 12, 450}, {240, 0, 450}, 0, 25}),
                         {215, 2, 100});
        Take unplaced = placed;
        unplaced.adjust = [](ViewFrame& frame) { frame.surroundings_position.reset(); };
        const auto red_pixels = [&](const Take& take) {
            return std::ranges::count_if(host().draw(sea, take.showing("reflections")).color,
                                         [](glm::vec3 color) { return color.r > 1.3F * color.b; });
        };
        EXPECT_GT(red_pixels(unplaced), 500) << wind_mps;
        EXPECT_EQ(red_pixels(placed), 0) << wind_mps;
    }
}

TEST(Reflections, APlanarImageServesWithEveryKindOfDepth) {
    // The water mirrors the underside of this bridge, which no frame shows.
    Take take =
        with_mirror_at(over_the_lake(0, {{{495, lake_m + 4, 400}, {502, lake_m + 5, 600}, red}}), lake_m);
    take.quality = Quality::high;
    for (const Depth depth : {Depth::reversed_infinite, Depth::standard, Depth::opengl}) {
        take.depth = depth;
        take.frame.clip_y_up = depth != Depth::opengl;
        EXPECT_GT(decibels_from_a_mirror(calm_lake(), take), 35);
    }
    Take dimmed = take;
    dimmed.frame.pre_exposure = 0.25F;
    EXPECT_GT(decibels(host().draw(calm_lake(), dimmed), host().draw(calm_lake(), take)), 50);
}

TEST(Reflections, WavesBendAPlanarImageAsTheyBendRaysAcrossTheFrame) {
    Scene scene = sea_scene({3, 250, 300});
    scene.ocean->look = WaterLook{.foam = 0};
    const Snapshot sea = baked(scene);
    for (const double wall_m : {8.0, 30.0}) {
        std::vector<Box> stripes;
        for (int stripe = 0; stripe < 4; ++stripe) {
            const double high_m = 0.06 * wall_m;
            stripes.push_back({{wall_m, stripe * high_m - 0.3, -50},
                               {wall_m + 1, (stripe + 1) * high_m - 0.3, 50},
                               stripe % 2 == 0 ? red : glm::vec3(0.9F)});
        }
        const Take framed =
            set_in({.boxes = stripes, .to_sun = {-1, 1, 0}}, {{0, 1, 0}, {wall_m, 0, 0}, 0, 40})
                .showing("reflections");
        Take planar = with_mirror_at(framed, 0);
        planar.frame.screen_reflections = false;
        const Frame expected = host().draw(sea, framed);
        const double unbent_db = decibels(host().draw(baked(flat_sea_scene()), planar), expected);
        EXPECT_GT(decibels(host().draw(sea, planar), expected), unbent_db + 6) << wall_m; // half the error
    }
}

TEST(Reflections, WaterAwayFromThePlaneIgnoresThePlanarImage) {
    const Take plain = over_the_lake(0.3);
    for (const double level_m : {lake_m - 2, lake_m + 2, lake_m + 20}) {
        EXPECT_GT(decibels(host().draw(calm_lake(), with_mirror_at(plain, level_m)),
                           host().draw(calm_lake(), plain)),
                  60);
    }
}

TEST(Reflections, FromBelowTheMirroredBedHasNoEdge) {
    Scene scene = flat_sea_scene(3);
    scene.ocean->water = "spring";
    const Snapshot sea = baked(scene);
    for (const float albedo : {0.03F, 0.6F}) {
        const Take plain = set_in({.ground = level_ground(-3), .albedo = glm::vec3(albedo)},
                                  {{256, -1.5, 256}, {266, 1.5, 256}, 0, 70});
        const Frame larger = crop_of_larger(sea, plain, {100, 100});
        for (const Take& take : {plain, with_cube_at(plain, {250, 1.5, 250}), with_mirror_at(plain, 0)}) {
            EXPECT_GT(decibels(host().draw(sea, take), larger), 35) << albedo;
        }
    }
}

TEST(Reflections, WhatMakesNoSenseIsRefusedByName) {
    const auto refused = [](std::function<void(ViewFrame&)> spoil) {
        Take take = with_mirror_at(over_the_lake(0), lake_m);
        take.adjust = std::move(spoil);
        const auto drawn = host().draw_all(calm_lake(), {take});
        return drawn ? "" : drawn.error().field;
    };
    EXPECT_EQ(refused([](ViewFrame& frame) { frame.surroundings_position = DVec3{0, NAN, 0}; }),
              "surroundings_position");
    EXPECT_EQ(refused([](ViewFrame& frame) { frame.planar_reflection.depth = {}; }),
              "planar_reflection.depth");
    EXPECT_EQ(refused([](ViewFrame& frame) { frame.planar_reflection.level_m = NAN; }),
              "planar_reflection.level_m");
    EXPECT_EQ(refused([](ViewFrame& frame) { frame.planar_reflection.image_from_camera = {}; }),
              "planar_reflection.image_from_camera");
}

} // namespace
} // namespace tarn::test
