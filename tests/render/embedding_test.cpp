// What an engine needs around the picture: frames in flight, a second queue, motion and transparent things.
#include "render/measures.hpp"

#include <tarn/bake.hpp>
#include <tarn/floating.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace tarn::test {
namespace {

/// As a game would set it up.
class Engine : public testing::Test {
protected:
    static void SetUpTestSuite() {
        engine = std::make_unique<Host>(true, [](RendererDesc& desc) {
            desc.frames_in_flight = 3;
            desc.motion_format = VK_FORMAT_R16G16_SFLOAT;
            desc.reactive_format = VK_FORMAT_R8_UNORM;
            desc.host.enabled.float16 = false;
        });
    }
    static void TearDownTestSuite() { engine.reset(); }

    static inline std::unique_ptr<Host> engine;
};

/// The surf of `beach_scene`, over a striped bed and with the beach beside it.
Take surf_take(double step = 0) {
    Take take{.eye = {185 + 0.2 * step, 5, 128},
              .target = {192, 0, 116},
              .width = 96,
              .height = 54,
              .sky = {0.5F, 0.6F, 0.8F}};
    take.frame.sun = {{0.3F, 0.6F, -0.74F}, {2, 2, 2}};
    take.scene = [sky = take.sky](const Ray& ray) {
        const double distance_m =
            ((ray.origin.x - 200) / 25 - ray.origin.y) / (ray.direction.y - ray.direction.x / 25);
        const auto stripe = static_cast<float>(0.1 * std::sin(ray.origin.z + ray.direction.z * distance_m));
        return distance_m > 0 && distance_m < 100 ? Opaque{glm::vec3(0.4F, 0.35F, 0.25F) + stripe, distance_m}
                                                  : Opaque{sky};
    };
    return take;
}

TEST_F(Engine, SplitFramesInFlightEqualFramesDrawnOneByOne) {
    World world = must(World::open_bytes(must(bake(beach_scene()))));
    std::vector<Moment> moments;
    for (int frame = 0; frame < 6; ++frame) {
        // Tiles arrive, a hull comes and moves, and the window changes its size.
        if (frame == 1) {
            must(world.load_all());
        } else if (frame >= 4) {
            must(world.set_hulls(std::array{Hull{must(Solid::box({3, 2, 3})), {{186.0 + frame, 0, 118}}}}));
        }
        moments.push_back({world.snapshot(), surf_take(frame), frame / 30.0});
        moments.back().take.width = frame < 3 ? 96 : 75;
    }
    engine->restart();
    const std::vector<Frame> serial = engine->film(moments, false);
    engine->restart();
    const std::vector<Frame> split = engine->film(moments, true);
    for (std::size_t at = 0; at < moments.size(); ++at) {
        // Its tiles have other places in the atlas, whose coordinates round otherwise.
        EXPECT_GT(decibels(serial[at], engine->draw(moments[at].world, moments[at].take, moments[at].time_s)),
                  60)
            << at;
        EXPECT_TRUE(split[at].color == serial[at].color) << at;
        EXPECT_TRUE(split[at].depth == serial[at].depth) << at;
        EXPECT_TRUE(split[at].motion == serial[at].motion) << at;
    }
    EXPECT_GT(share_apart(serial[4], serial[5], 1), 0.1);
}

TEST_F(Engine, AFrameShowsNothingOfWhatItsViewDrewBefore) {
    const Snapshot world = baked(beach_scene({12}));
    std::vector<Moment> moments;
    // From afar and at other times, water fills the pixels that the beach has next.
    for (const double time_s : {0, 5, 11}) {
        Take at_sea = surf_take();
        at_sea.eye = {40, 2 + 4 * time_s, 128};
        at_sea.target = {38, 0, 127};
        moments.push_back({world, at_sea, time_s});
        moments.push_back({world, surf_take(), 3});
    }
    const std::vector<Frame> frames = engine->film(moments, false);
    for (const std::size_t again : {3, 5}) {
        EXPECT_GT(share_apart(frames[0], frames[again - 1], 1), 0.5);
        EXPECT_TRUE(frames[again].color == frames[1].color) << again;
        EXPECT_TRUE(frames[again].depth == frames[1].depth) << again;
    }
}

TEST_F(Engine, EveryConventionGivesOnePictureToOneStepOf255) {
    const Snapshot world = baked(beach_scene());
    std::vector<Moment> moments;
    for (const Depth depth : {Depth::reversed_infinite, Depth::standard, Depth::opengl}) {
        for (const bool y_up : {true, false}) {
            moments.push_back({world, surf_take(), 3});
            // Past 30 m a standard depth buffer cannot place the host's own bed to a millimetre.
            moments.back().take.scene = [whole = surf_take()](const Ray& ray) {
                const Opaque seen = whole.scene(ray);
                return seen.distance_m < 30 ? seen : Opaque{whole.sky};
            };
            moments.back().take.depth = depth;
            moments.back().take.frame.clip_y_up = y_up;
        }
    }
    const std::vector<Frame> frames = engine->film(moments, true);
    for (const Frame& frame : frames) {
        // But for a pixel where the swash's edge touches the sand.
        EXPECT_LT(share_apart(frame, frames[0], 1) * surf_take().pixels(), 1.5);
    }
}

TEST_F(Engine, HalfAndFullPrecisionAgree) {
    if (!host().has_half_floats()) {
        GTEST_SKIP() << "this device has no half floats";
    }
    Host half(true, [](RendererDesc& desc) {
        desc.frames_in_flight = 3;
        desc.host.enabled.float16 = true;
    });
    const Snapshot world = baked(beach_scene());
    const std::vector<Moment> moments{
        {world, surf_take(0), 0}, {world, surf_take(9), 2}, {world, surf_take(-50), 4}};
    const std::vector<Frame> halves = half.film(moments, false);
    const std::vector<Frame> wholes = engine->film(moments, false);
    for (std::size_t at = 0; at < moments.size(); ++at) {
        fmt::print("half against full precision: {:.1f} dB\n", decibels(halves[at], wholes[at]));
        EXPECT_GT(decibels(halves[at], wholes[at]), 78.5);
        EXPECT_FALSE(halves[at].color == wholes[at].color);
    }
}

/// Where a point shows without jitter.
glm::dvec2 projected(const Take& take, glm::dvec3 point) {
    const glm::dvec3 view = (point - take.eye) * take.world_from_view();
    const glm::dvec2 place =
        glm::dvec2(view.x, -view.y) / (-view.z * std::tan(glm::radians(take.fov_deg) / 2));
    return (place * static_cast<double>(take.height) + glm::dvec2(take.width, take.height)) / 2.0;
}

/// Follows the surface's water back in time by the queries' velocity.
glm::dvec3 traced_back(const Snapshot& world, glm::dvec3 point, double time_s, double by_s) {
    constexpr int steps = 4;
    for (int step = 0; step < steps; ++step) {
        const DVec3 above{point.x, topmost, point.z};
        MotionSample water;
        must(sample_motion(world, time_s - by_s * (step + 0.5) / steps, {&above, 1}, {&water, 1}));
        point -= glm::dvec3(to_glm(water.velocity_mps)) * (by_s / steps);
    }
    return point;
}

TEST_F(Engine, MotionVectorsLeadBackToWhereTheWaterWas) {
    constexpr double step_s = 1.0 / 30;
    for (const auto& [scene, eye] :
         {std::pair{sea_scene(), glm::dvec3(256, 2.2, 256)}, {lake_and_river_scene(), {340, 104, 128}}}) {
        const Snapshot world = baked(scene);
        const Take before{
            .eye = eye, .target = eye + glm::dvec3(2, -1.5, 0), .fov_deg = 35, .jitter = {0.4, -0.4}};
        const Take now{.eye = eye + glm::dvec3(0.05, 0.02, 0.1),
                       .target = eye + glm::dvec3(2, -1.5, 0.15),
                       .roll_deg = 1,
                       .fov_deg = 35,
                       .jitter = {-0.45, 0.4}};
        Take cut = before;
        cut.frame.reset_history = true;
        const std::vector<Frame> frames =
            engine->film({{world, before, 7}, {world, now, 7 + step_s}, {world, cut, 9}}, true);
        double wet = 0;
        double right = 0;
        double right_without_waves = 0;
        for (int pixel = 0; pixel < now.pixels(); pixel += 7) {
            if (frames[1].wet(pixel)) {
                const glm::dvec3 point = now.eye + glm::dvec3(frames[1].surface[pixel]);
                const glm::dvec2 was = projected(before, traced_back(world, point, 7 + step_s, step_s));
                wet += 1;
                right += glm::distance(projected(now, point) + glm::dvec2(frames[1].motion[pixel]), was) < 0.5
                             ? 1
                             : 0;
                right_without_waves += glm::distance(projected(before, point), was) < 0.5 ? 1 : 0;
            }
            ASSERT_LT(glm::length(frames[2].motion[pixel]), 0.01);
        }
        fmt::print("motion within half a pixel: {:.1f}%, and {:.1f}% from the camera alone\n",
                   100 * right / wet, 100 * right_without_waves / wet);
        EXPECT_EQ(right, wet);
        EXPECT_LT(right_without_waves / wet, 0.7);
    }
}

TEST_F(Engine, TheReactiveMaskIsTheFoam) {
    const Frame frame =
        engine->draw(baked(beach_scene({7, 270, 9000})), surf_take().showing("foam"), 3); // no spray
    EXPECT_GT(*std::ranges::max_element(frame.reactive), 0.5);
    for (std::size_t pixel = 0; pixel < frame.color.size(); ++pixel) {
        ASSERT_NEAR(frame.reactive[pixel], frame.color[pixel].r, 0.003) << pixel;
    }
}

TEST(Veil, TintsOnlyThePartOfAPoleThatIsUnderWater) {
    const glm::vec3 white(0.8F);
    Take take{
        .eye = {256, 2, 256}, .target = {260, 0, 256}, .width = 9, .height = 60, .sky = glm::vec3(0.5F)};
    take.scene = floor_at(-30, glm::vec3(0), take.sky);
    take.glass = [&](const Ray& ray) { return Opaque{white, (260 - ray.origin.x) / ray.direction.x}; };
    const Frame frame = host().draw(baked(flat_sea_scene()), take);
    float red_above = white.r;
    for (int pixel = 4; pixel < take.pixels(); pixel += take.width) {
        const Ray ray = take.ray(pixel);
        const glm::vec3 shown = frame.glass[pixel];
        if (ray.origin.y + ray.direction.y * take.glass(ray).distance_m > 0) {
            ASSERT_NEAR(glm::distance(shown, white), 0, 1e-6) << pixel;
        } else {
            ASSERT_LT(shown.r, red_above) << pixel;
            ASSERT_GT(shown.g - frame.color[pixel].g, 0.05) << pixel;
            red_above = shown.r;
        }
    }
    EXPECT_LT(red_above, 0.7F * frame.glass[take.pixels() - 5].g);
}

TEST(Veil, GivesWhatTheLightingGivesAnOpaqueThingFromAboveAndBelow) {
    const Snapshot world = baked(flat_sea_scene(3));
    for (const double eye_y : {4.0, -1.0}) {
        Take take{
            .eye = {256, eye_y, 256}, .target = {259, -3, 256}, .fov_deg = 30, .width = 32, .height = 32};
        take.frame.pre_exposure = 5;
        take.frame.fog = {.FogColor = {0.3F, 0.2F, 0.1F, 1},
                          .FogEnvironmentalEnd = 40,
                          .FogRenderDistanceStart = 1e4,
                          .FogRenderDistanceEnd = 2e4};
        take.scene = take.glass = floor_at(-3, {0.5F, 0.4F, 0.3F}, take.sky);
        const Frame frame = host().draw(world, take);
        int unlike = 0;
        for (int pixel = 0; pixel < take.pixels(); ++pixel) {
            unlike +=
                glm::distance(frame.glass[pixel], frame.color[pixel]) < 0.02 * glm::length(frame.color[pixel])
                    ? 0
                    : 1;
        }
        EXPECT_LE(unlike, eye_y > 0 ? 0 : take.pixels() / 25) << eye_y; // the veil leaves motes out
    }
}

TEST(Qualities, SkippingDryTilesChangesNothingAndTheLowerOnesStayClose) {
    const Snapshot world = baked(beach_scene());
    const auto drawn = [&](Quality quality) {
        Take take = surf_take(60);
        take.width = 192;
        take.height = 108;
        take.quality = quality;
        take.tessellation = Tessellation::raster;
        return host().draw(world, take, 3);
    };
    const Frame reference = drawn(Quality::reference);
    EXPECT_EQ(share_apart(drawn(Quality::high), reference, 1), 0);
    EXPECT_GT(decibels(drawn(Quality::medium), reference), 35); // a picture this small is nearly all detail
    EXPECT_GT(decibels(drawn(Quality::low), reference), 25);
}

TEST(Qualities, NodesServeOpenWaterAsEachPixelWould) {
    // So narrow a view that its pixels are those of a large picture.
    for (const auto& [scene, eye] : {std::pair{sea_scene(), glm::dvec3(256, 8, 256)},
                                     {beach_scene(), {165, 8, 128}},
                                     {lake_and_river_scene(), {125, 108, 128}},
                                     {lake_and_river_scene(), {330, 110, 128}}}) {
        const Snapshot world = baked(scene);
        Take take{.eye = eye, .target = eye + glm::dvec3(16, -8, 0), .fov_deg = 8, .width = 96, .height = 64};
        for (const char* view : {"normals", "smoothness", "foam"}) {
            Take exact = take.showing(view);
            exact.quality = Quality::high;
            const auto frames = must(host().draw_all(world, {take.showing(view), exact}, 3));
            SCOPED_TRACE(fmt::format("{} from x = {}", view, eye.x));
            if (std::string_view(view) == "foam") { // surf drags its lace by a pixel more or less
                EXPECT_NEAR(mean_red(frames[0]), mean_red(frames[1]), 0.03 * mean_red(frames[1]) + 1e-4);
            } else {
                EXPECT_GT(decibels(frames[0], frames[1]), 36);
            }
        }
    }
}

TEST(WaterTextures, ComeWithTheirTilesAndGiveUpTheirSlotWhenThoseLeave) {
    Scene scene{
        .terrain = terrain_of(16, 64, [](double, double) { return 1; }), .bake_cell_m = 2, .wind = {0}};
    for (const double x : {100.0, 900.0}) {
        scene.lakes.push_back({.name = std::to_string(x),
                               .shore = {{x - 9, 91}, {x + 9, 91}, {x + 9, 109}, {x - 9, 109}},
                               .level_m = 0});
        scene.lakes.back().water = x < 500 ? "alpine" : "coastal";
        scene.lakes.back().look = WaterLook{.algae = 1};
    }
    World world = must(World::open_bytes(must(bake(scene))));
    std::vector<std::size_t> asked;
    const std::size_t western = world.info().bodies[0].water;
    Host textured(true, [&](RendererDesc& desc) {
        desc.water_textures.slots = 1;
        desc.water_textures.load = [&](std::size_t water, const WaterType&, std::span<std::uint8_t>,
                                       std::span<std::uint8_t> algae) {
            asked.push_back(water);
            for (std::size_t at = 0; at < algae.size(); ++at) {
                algae[at] = at % 4 == 3 || at % 4 == (water == western ? 0 : 2) ? 255 : 0;
            }
            return asked.size() == 1 ? TextureLoad::later : TextureLoad::done;
        };
    });
    const auto margin_of = [&](double x) {
        must(world.load_around(std::array{Xz{x, 100}}, 50));
        return textured
            .draw(world.snapshot(),
                  {.eye = {x + 9.5, 1, 100}, .target = {x + 9.5, 0, 100}, .width = 4, .height = 4})
            .at(2, 2);
    };
    const glm::vec3 waiting = margin_of(100);
    EXPECT_GT(waiting.g, waiting.r);
    const glm::vec3 red = margin_of(100);
    EXPECT_GT(red.r, 0.8F + red.b);
    const glm::vec3 blue = margin_of(900);
    EXPECT_GT(blue.b, 0.8F + blue.r);
    margin_of(900);
    EXPECT_EQ(asked, (std::vector<std::size_t>{western, western, world.info().bodies[1].water}));
}

} // namespace
} // namespace tarn::test
