// What engines bring: other cameras, part of an image, and their own light, shaders and splashes.
#include "executors/vulkan/gpu/pipelines.hpp"
#include "render/host.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>

#include "hooked_lighting.h"

namespace tarn::test {
namespace {

const Snapshot& sea() {
    static const Snapshot world = baked(sea_scene());
    return world;
}

/// Waves over a floor, with a wall for them to mirror.
Take over_the_sea(double eye_m = 3) {
    Take take{.eye = {256, eye_m, 256}, .target = {270, 0, 259}, .roll_deg = 10, .width = 96, .height = 54};
    take.frame.sun = {.direction = {0.8F, 0.5F, 0.1F}, .irradiance = {4, 4, 4}};
    take.scene = [](const Ray& ray) {
        const double distance_m = 30 / ray.direction.x;
        const bool wall = distance_m > 0 && std::abs(ray.origin.y + distance_m * ray.direction.y) < 4;
        return wall ? Opaque{{0.5F, 0.1F, 0.1F}, distance_m}
                    : floor_at(-4, glm::vec3(0.3F), glm::vec3(1))(ray);
    };
    return take;
}

/// The same picture by other matrices: `change` goes into one, and its inverse into the other.
std::function<void(ViewFrame&)> in_view_space(const glm::mat4& change) {
    return [=](ViewFrame& frame) {
        frame.transforms.ModelViewMat = to_api(change * to_glm(frame.transforms.ModelViewMat));
        frame.projection.ProjMat = to_api(to_glm(frame.projection.ProjMat) * glm::inverse(change));
    };
}

TEST(Cameras, ThatLookDownPlusZOrAreMirroredGiveTheSamePicture) {
    for (const Tessellation path : {Tessellation::raster, Tessellation::automatic}) {
        for (const auto& [eye_m, orthographic_m] :
             {std::pair{3.0, 0.0}, {0.0, 0.0}, {-2.0, 0.0}, {9.0, 8.0}}) {
            Take take = over_the_sea(eye_m);
            take.tessellation = path;
            take.orthographic_height_m = orthographic_m;
            const Frame expected = host().draw(sea(), take);
            for (const glm::vec3 signs : {glm::vec3(1, 1, -1), glm::vec3(-1, 1, -1), glm::vec3(1, -1, 1)}) {
                take.adjust = in_view_space(glm::scale(glm::mat4(1), signs));
                take.frame.orthographic_looks_down_plus_z = signs.z < 0;
                const Frame frame = host().draw(sea(), take);
                EXPECT_GT(decibels(frame, expected), 35) << eye_m << " " << signs.x << signs.y << signs.z;
            }
        }
    }
}

TEST(Cameras, WhoseMatricesWereMultipliedInFloatsGiveTheSamePicture) {
    Take take = over_the_sea();
    const Frame expected = host().draw(sea(), take);
    take.adjust = [](ViewFrame& frame) { // as from a host that keeps only their product
        const glm::mat4 view = to_glm(frame.transforms.ModelViewMat);
        const glm::mat4 product = to_glm(frame.projection.ProjMat) * view;
        frame.projection.ProjMat = to_api(1.0000002F * product * glm::inverse(view));
        ASSERT_NE(to_glm(frame.projection.ProjMat)[0].y, 0);
    };
    EXPECT_LT(share_apart(host().draw(sea(), take), expected, 2), 0.005);
}

TEST(Cameras, AnObliqueNearPlaneCutsTheWaterAndKeepsItsDepths) {
    for (const Tessellation path : {Tessellation::raster, Tessellation::automatic}) {
        for (const Depth depth : {Depth::reversed_infinite, Depth::standard, Depth::opengl}) {
            Take take = over_the_sea(5);
            take.tessellation = path;
            take.depth = depth;
            const Frame whole = host().draw(sea(), take);
            take.near_plane = {0.6, 0.1, -0.8, -0.5}; // in front of all the water
            EXPECT_LT(share_apart(host().draw(sea(), take), whole, 2), 0.005);

            take.near_plane.w = -9;
            const Frame cut = host().draw(sea(), take);
            int kept = 0, gone = 0;
            for (int pixel = 0; pixel < take.pixels(); ++pixel) {
                const glm::dvec4 place(glm::dvec3(whole.surface[pixel]) * take.world_from_view(), 1);
                const double beyond_m = glm::dot(take.near_plane, place);
                if (whole.wet(pixel) && beyond_m > 1) {
                    ++kept;
                    const double share = 0.3 * beyond_m / -place.z;
                    ASSERT_NEAR(cut.depth[pixel], depth == Depth::reversed_infinite ? 1 - share : share,
                                1e-4);
                } else if (whole.wet(pixel) && beyond_m < -3) {
                    ++gone;
                    ASSERT_FALSE(cut.wet(pixel));
                }
            }
            EXPECT_GT(kept, 1000);
            EXPECT_GT(gone, 100);
        }
    }
}

TEST(DynamicResolution, PartOfALargerViewIsTheSmallerViewsPicture) {
    for (const Tessellation path : {Tessellation::raster, Tessellation::automatic}) {
        std::vector<Moment> moments;
        for (const auto& [width, eye_m] : {std::pair{128, 3.0}, {85, 3.0}, {33, -1.5}, {111, 0.0}}) {
            Take& take = moments.emplace_back(Moment{sea(), over_the_sea(eye_m)}).take;
            take.tessellation = path;
            take.width = width;
            take.height = width * 9 / 16;
            take.spare_pixels = {128 - take.width, 72 - take.height};
        }
        const std::vector<Frame> frames = host().film(moments, path != Tessellation::raster);
        for (std::size_t at = 0; at < moments.size(); ++at) {
            moments[at].take.spare_pixels = {};
            EXPECT_LT(share_apart(frames[at], host().draw(sea(), moments[at].take), 1), 0.002) << at;
        }
    }
}

/// By summing over the sphere, with the harmonics as Ramamoorthi and Hanrahan (2001) give them.
std::array<Vec3, 9> harmonics_of(const std::function<glm::dvec3(glm::dvec3)>& radiance) {
    constexpr int count = 20'000;
    std::array<glm::dvec3, 9> sums{};
    for (int at = 0; at < count; ++at) {
        const double y = 1 - (2 * at + 1.0) / count, angle = 2.399963229728653 * at;
        const double x = std::sqrt(1 - y * y) * std::cos(angle), z = std::sqrt(1 - y * y) * std::sin(angle);
        const std::array basis{0.282095,
                               0.488603 * y,
                               0.488603 * z,
                               0.488603 * x,
                               1.092548 * x * y,
                               1.092548 * y * z,
                               0.315392 * (3 * z * z - 1),
                               1.092548 * x * z,
                               0.546274 * (x * x - y * y)};
        for (std::size_t term = 0; term < sums.size(); ++term) {
            sums[term] += radiance({x, y, z}) * (basis[term] * 4 * pi / count);
        }
    }
    std::array<Vec3, 9> harmonics{};
    std::ranges::transform(sums, harmonics.begin(), [](glm::dvec3 sum) { return to_api(glm::vec3(sum)); });
    return harmonics;
}

Take over_deep_water(glm::vec3 irradiance) {
    return {.eye = {256, 6, 256},
            .target = {259, 0, 256},
            .width = 96,
            .height = 54,
            .sky = glm::vec3(0.01F),
            .adjust = [=](ViewFrame& frame) { frame.sky_irradiance = to_api(irradiance); }};
}

TEST(Ambient, HarmonicsLightLevelWaterAsTheirIrradianceDoes) {
    // Over the upper hemisphere and weighted by y, 1, y and yy give pi, 2 pi / 3 and pi / 2. The rest give
    // nothing.
    const auto harmonics = harmonics_of(
        [](glm::dvec3 n) { return glm::dvec3(3 + n.x, 3 + 3 * n.y + n.x * n.z, 3 + 4 * n.y * n.y - n.z); });
    const Snapshot world = baked(flat_sea_scene());
    const Frame expected = host().draw(world, over_deep_water(glm::vec3(3, 5, 5) * static_cast<float>(pi)));
    Take take = over_deep_water({});
    EXPECT_GT(share_apart(host().draw(world, take), expected, 10), 0.99);
    take.frame.ambient_harmonics = harmonics;
    EXPECT_EQ(share_apart(host().draw(world, take), expected, 1), 0);
}

TEST(Ambient, HarmonicsLightFoamFromTheirSide) {
    Scene storm = sea_scene({11.9, 270, 60'000}); // short of spindrift
    storm.ocean->look = WaterLook{.foam = 4};
    const Snapshot world = baked(storm);
    Take take = over_deep_water(glm::vec3(pi));
    take.eye.y = 30;
    const Frame even = host().draw(world, take), foam = host().draw(world, take.showing("foam")),
                normals = host().draw(world, take.showing("normals"));
    const auto harmonics = harmonics_of([](glm::dvec3 n) { return glm::dvec3(1 + n.x); });
    take.frame.ambient_harmonics = harmonics;
    const Frame sided = host().draw(world, take);
    int checked = 0;
    for (int pixel = 0; pixel < take.pixels(); ++pixel) {
        const glm::vec2 slope = 2.0F * glm::vec2(normals.color[pixel]) - 1.0F;
        const float normal_x = glm::normalize(glm::vec3(-slope.x, 1, -slope.y)).x;
        if (foam.color[pixel].r > 0.8 && std::abs(normal_x) > 0.1) {
            ++checked;
            EXPECT_NEAR((sided.color[pixel].r / even.color[pixel].r - 1) / normal_x, 2.0 / 3, 0.06);
        }
    }
    EXPECT_GT(checked, 10);
}

TEST(Ambient, AnImageLightsEachPixelAsThatSkyWould) {
    const std::array<glm::vec3, 2> skies{{{12, 6, 3}, {1, 2, 4}}};
    Take take = over_deep_water(glm::vec3(5));
    take.ambient = {skies[0], skies[0], skies[1], skies[1]};
    const Frame frame = host().draw(sea(), take);
    for (int side = 0; side < 2; ++side) {
        const Frame expected = host().draw(sea(), over_deep_water(skies[side]));
        for (int row = 0; row < take.height; ++row) {
            const int column = 20 + 56 * side;
            EXPECT_LT(glm::distance(frame.at(column, row), expected.at(column, row)),
                      0.01 * glm::length(expected.at(column, row)));
        }
    }
}

TEST(HostShaders, TheirOwnShadowAndFogDoWhatTarnsInputsWould) {
    struct Own {
        std::unique_ptr<gpu::Device> device;
        gpu::Layout layout{};
        gpu::DescriptorSets sets{};
        gpu::Buffer values{};
    };
    std::optional<Host> hooked;
    Own own;
    const HostShader lighting{"lighting.comp", hooked_lighting};
    hooked.emplace(true, [&](RendererDesc& desc) {
        own.device = must(gpu::Device::create(desc.host));
        own.layout = must(gpu::Layout::create(*own.device, std::array{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}));
        desc.host_shaders = {&lighting, 1};
        desc.host_bindings_layout = own.layout.set;
    });
    const std::array values{0.9F, 0.2F, 0.1F, 60.0F, 0.0F};
    own.sets = must(gpu::DescriptorSets::create(*own.device, own.layout, 1));
    own.values =
        must(gpu::Buffer::create(*own.device, 32, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, gpu::Memory::host));
    std::memcpy(own.values.bytes(), values.data(), sizeof values);
    gpu::write_buffer(*own.device, own.layout, own.sets.sets[0], 0, own.values.handle);

    Take take = over_the_sea();
    take.frame.wet_banks = false;
    EXPECT_THAT(error_text(hooked->draw_all(sea(), {take})), testing::HasSubstr("host_bindings: "));
    const Frame plain = host().draw(sea(), take);
    take.frame.host_bindings = own.sets.sets[0];
    const Frame frame = hooked->draw(sea(), take);

    take.frame.fog = {
        .FogColor = {0.9F, 0.2F, 0.1F, 1}, .FogEnvironmentalStart = 0, .FogEnvironmentalEnd = 60};
    take.frame.sun.shadow_from_camera = {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.5F, 0.5F, 0.5F, 1}};
    const Frame sunny = host().draw(sea(), take);
    take.shadow_depths.assign(std::size_t{shadow_side} * shadow_side, 0);
    EXPECT_EQ(share_apart(frame, host().draw(sea(), take), 1), 0);
    EXPECT_GT(share_apart(frame, sunny, 4), 0.05);
    EXPECT_GT(share_apart(frame, plain, 4), 0.3);
}

TEST(SplashShapes, AHostsOwnIsDrawnAndTheHighestWins) {
    // A mound north-east of the middle, which sinks from its whole height to half.
    constexpr int side = 56;
    const auto mound = [](glm::dvec2 radii) {
        return std::exp(-2 * glm::dot(radii - glm::dvec2(1, -0.5), radii - glm::dvec2(1, -0.5)));
    };
    std::vector<Vec2> texels;
    texels.reserve(std::size_t{2} * side * side);
    for (int at = 0; at < 2 * side * side; ++at) {
        const glm::dvec2 radii = (glm::dvec2(at % side, at / side % side) + 0.5) * (7.0 / side) - 3.5;
        texels.push_back({static_cast<float>(mound(radii) * (at < side * side ? 1 : 0.5)), 0});
    }
    // The ripples' own square lies elsewhere, so only the decals move the water.
    Host shaped(true, [&](RendererDesc& desc) {
        desc.splash_shape = {side, texels};
        desc.ripples = {.side = 16};
    });
    const Snapshot world = baked(flat_sea_scene());
    const std::array splashes{Splash{{256, 0, 256}, 0, 1, 4}, Splash{{256.6, 0, 256}, 0, 1, 4}};
    const double time_s = 0.22; // half of their life
    must(shaped.stir(world, time_s, {.centre = {200, 0, 200}, .splashes = splashes}));
    const Take take{.eye = {257, 6, 259}, .target = {257, 0, 255.5}, .fov_deg = 35};
    const Frame frame = shaped.draw(world, take, time_s);
    double highest_m = 0;
    for (int pixel = 0; pixel < take.pixels(); ++pixel) {
        const glm::dvec3 point = take.eye + glm::dvec3(frame.surface[pixel]);
        const glm::dvec2 offset(point.x - 256, point.z - 256);
        ASSERT_NEAR(point.y, 0.48 * 0.75 * std::max(mound(offset), mound(offset - glm::dvec2(0.6, 0))),
                    0.012);
        highest_m = std::max(highest_m, point.y);
    }
    EXPECT_GT(highest_m, 0.34);
}

TEST(Splashes, StayAtTheirPlaceInWavesAndShowFromStraightAbove) {
    Scene swell = sea_scene({4.4, 270, 60'000}); // too little wind for whitecaps
    swell.ocean->look = WaterLook{.amplitude = 4, .foam = 4};
    const Snapshot world = baked(swell);
    host().restart({.side = 16});
    for (const double orthographic_m : {0, 6}) {
        for (const double time_s : {1.0, 2.0, 3.0}) {
            const Take take = Take{.eye = {256, 30, 256},
                                   .target = {256, 0, 256},
                                   .fov_deg = 12,
                                   .orthographic_height_m = orthographic_m,
                                   .width = 64,
                                   .height = 64}
                                  .showing("foam");
            const Frame before = host().draw(world, take, time_s);
            const Splash splash{
                {256.5, water_at(world, 256.5, 255.5, time_s).surface_m, 255.5}, time_s - 0.02, 0.6F, 4};
            must(host().stir(world, time_s, {.centre = {200, 0, 200}, .splashes = {&splash, 1}}));
            const Frame frame = host().draw(world, take, time_s);
            glm::dvec4 sum(0);
            for (int pixel = 0; pixel < take.pixels(); ++pixel) {
                sum += glm::dvec4(take.eye + glm::dvec3(frame.surface[pixel]), 1) *
                       static_cast<double>(frame.color[pixel].r - before.color[pixel].r);
            }
            EXPECT_GT(sum.w, 50);
            EXPECT_LT(std::hypot(sum.x / sum.w - 256.5, sum.z / sum.w - 255.5), 0.15)
                << time_s; // the waves stretch it
        }
    }
    host().restart();
}

} // namespace
} // namespace tarn::test
