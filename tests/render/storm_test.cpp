// Whitecaps and spray, against what has been measured at sea, and breakers.
#include "render/measures.hpp"

#include <fmt/core.h>

namespace tarn::test {
namespace {

Snapshot gale(double wind_mps) {
    Scene scene = sea_scene({wind_mps, 270, 200'000}, 300);
    scene.ocean->depth_m = 300;
    return baked(scene);
}

double foam_cover(const Snapshot& world, double height_m, double fov_deg, int side, int views) {
    double cover = 0;
    for (int view = 0; view < views; ++view) {
        Take take =
            from_above({1000 + 137.0 * view, height_m, 291.0 * view}, fov_deg, side, side).showing("foam");
        take.quality = Quality::low;
        cover += mean_red(host().draw(world, take, 3.7 * view)) / views;
    }
    return cover;
}

TEST(Storm, WhitecapsCoverWhatMonahanFoundFromNearAndFar) {
    for (const double wind_mps : {10, 15, 20}) {
        const Snapshot world = gale(wind_mps);
        const double expected = 3.84e-6 * std::pow(wind_mps, 3.41);
        const double near = foam_cover(world, 20, 130, 96, 150);
        const double far = foam_cover(world, 1000, 60, 320, 3);
        fmt::print("{} m/s: {:.2f}% from 20 m and {:.2f}% from 1 km, against {:.2f}%\n", wind_mps, 100 * near,
                   100 * far, 100 * expected);
        EXPECT_LT(std::abs(std::log(near / expected)), std::log(1.5));
        EXPECT_LT(std::abs(std::log(far / expected)), std::log(1.5));
        EXPECT_NEAR(far / near, 1, 0.2);
    }
}

TEST(Storm, AWhitecapsTrailDecaysOverSeconds) {
    constexpr double step_s = 0.25;
    constexpr std::size_t followed = 16; // steps
    const Snapshot world = gale(14);
    Take take = from_above({1000, 500, 0}, 60, 200, 200).showing("foam");
    take.orthographic_height_m = 300;
    std::vector<Frame> frames(48);
    for (int moment = 0; Frame & frame : frames) {
        frame = host().draw(world, take, step_s * moment++);
    }
    // The mean of what follows, wherever the foam has just passed a peak of over a half.
    std::array<double, followed> after{};
    for (std::size_t moment = 1; moment + followed <= frames.size(); ++moment) {
        for (int pixel = 0; pixel < take.pixels(); ++pixel) {
            const auto foam = [&](std::size_t at) { return frames[at].color[pixel].r; };
            if (foam(moment) > 0.5F && foam(moment) > foam(moment - 1) && foam(moment) >= foam(moment + 1)) {
                for (std::size_t step = 0; step < followed; ++step) {
                    after[step] += foam(moment + step);
                }
            }
        }
    }
    ASSERT_GT(after[0], 100);
    const auto faded =
        std::ranges::find_if(after, [&](double sum) { return sum < after[0] / std::numbers::e; });
    const double decay_s = step_s * static_cast<double>(faded - after.begin());
    fmt::print("a trail decays in {} s\n", decay_s);
    EXPECT_GE(decay_s, 1.4); // Callaghan et al. (2012) found 1.4 to 4.8 s
    EXPECT_NE(faded, after.end());
}

/// From eye level, by what the reactive mask has beyond the foam.
double spray_cover(Host& masking, double wind_mps) {
    const Snapshot world = gale(wind_mps);
    double cover = 0;
    constexpr int views = 6;
    for (int view = 0; view < views; ++view) {
        const double time_s = 5.3 * view;
        const glm::dvec3 eye(1000 + 200 * view, water_at(world, 1000 + 200 * view, 0, time_s).surface_m + 2,
                             0);
        const Take take{.eye = eye,
                        .target = eye + glm::dvec3(std::cos(view), 0, std::sin(view)),
                        .width = 240,
                        .height = 135};
        const Frame frame = masking.film({{world, take.showing("foam"), time_s}}, false).back();
        for (int pixel = 0; pixel < take.pixels(); ++pixel) {
            const float foam = frame.wet(pixel) ? frame.color[pixel].r : 0;
            cover += frame.reactive[pixel] > foam + 0.05F ? 1.0 / (views * take.pixels()) : 0;
        }
    }
    return cover;
}

TEST(Storm, SprayFliesInAGaleAndNotInABreeze) {
    Host masking(true, [](RendererDesc& desc) {
        desc.motion_format = VK_FORMAT_R16G16_SFLOAT;
        desc.reactive_format = VK_FORMAT_R8_UNORM;
    });
    const double cover = spray_cover(masking, 20);
    fmt::print("spray covers {:.2f}% of a frame\n", 100 * cover);
    EXPECT_GT(cover, 0.005);
    EXPECT_EQ(spray_cover(masking, 5), 0);
}

TEST(Storm, ABreakersFaceHidesWhatLiesBehindItHoweverSteep) {
    Scene scene = beach_scene({3});
    scene.terrain = terrain_of(128, 2, [](double x, double) { return (x - 200) / 10; });
    scene.swells = {{2.5, 10, 270}};
    const Snapshot world = baked(scene);
    // Only a lamp far behind the water shines, and a kilometre of any water stops its light.
    Take take{.eye = {200, 6, 128}, .target = {180, 0, 128}, .fov_deg = 30, .sky = {}};
    take.frame.sun.irradiance = {};
    take.scene = [](const Ray&) { return Opaque{{1, 0, 0}, 1000}; };
    int steep = 0;
    for (const double time_s : {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}) {
        const Frame frame = host().draw(world, take, time_s);
        for (int pixel = 0; pixel < take.pixels(); ++pixel) {
            const glm::dvec3 shown = take.eye + glm::dvec3(frame.surface[pixel]);
            if (frame.wet(pixel) && water_at(world, shown.x, shown.z, time_s).normal.y < 0.55) {
                ++steep;
                ASSERT_LT(frame.color[pixel].r, 0.1) << time_s;
            }
        }
    }
    EXPECT_GT(steep, 100);
}

} // namespace
} // namespace tarn::test
