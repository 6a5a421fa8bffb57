// The slopes and the foam of the drawn surface.
#include "render/host.hpp"

#include "core/noise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace tarn::test {
namespace {

Take from_above(glm::dvec3 eye, double fov_deg, int width, int height) {
    return {.eye = eye, .target = {eye.x, -1, eye.z}, .fov_deg = fov_deg, .width = width, .height = height};
}

double mean_red(const Frame& frame) {
    return std::accumulate(frame.color.begin(), frame.color.end(), glm::dvec3(),
                           [](glm::dvec3 sum, glm::vec3 color) { return sum + glm::dvec3(color); })
               .r /
           static_cast<double>(frame.color.size());
}

struct Slopes {
    double resolved = 0; // variance
    double rough = 0;
};

/// The mean over several places and moments, as gusts vary.
Slopes slopes_seen(const Snapshot& world, Take take, int looks) {
    Slopes slopes;
    for (int look = 0; look < looks; ++look) {
        const glm::dvec3 shift(600 + 400 * hash_unit(1, look), 0, 900 * hash_unit(2, look));
        take.eye += shift;
        take.target += shift;
        const auto frames =
            must(host().draw_all(world, {take.showing("normals"), take.showing("smoothness")}, 7 * look));
        for (int pixel = 0; pixel < take.pixels(); ++pixel) {
            const glm::vec2 slope = 2.0F * glm::vec2(frames[0].color[pixel]) - 1.0F;
            slopes.resolved += glm::dot(slope, slope) / static_cast<double>(looks * take.pixels());
            slopes.rough += std::pow(1 - frames[1].color[pixel].r, 2) / (looks * take.pixels());
        }
    }
    return slopes;
}

/// Between a picture's red and another's, moved by `lag`, where they overlap.
double correlation(const Frame& a, const Frame& b, glm::ivec2 lag, int stride = 1) {
    const int height = static_cast<int>(a.color.size()) / a.width;
    glm::dvec2 sums{};
    glm::dvec3 products{};
    double count = 0;
    for (int row = std::max(0, -lag.y); row < std::min(height, height - lag.y); row += stride) {
        for (int column = std::max(0, -lag.x); column < std::min(a.width, a.width - lag.x);
             column += stride) {
            const glm::dvec2 pair(a.at(column, row).r, b.at(column + lag.x, row + lag.y).r);
            sums += pair;
            products += glm::dvec3(pair * pair, pair.x * pair.y);
            ++count;
        }
    }
    products -= glm::dvec3(sums * sums, sums.x * sums.y) / count;
    return products.z / std::sqrt(products.x * products.y);
}

TEST(Slopes, MatchCoxAndMunkNearAndFar) {
    for (const double wind_mps : {3, 6, 10, 15}) {
        const Snapshot world = baked(sea_scene({wind_mps, 270, 10'000}));
        for (const double height_m : {4, 40, 1500}) {
            const Slopes slopes =
                slopes_seen(world, from_above({0, height_m, 0}, 70, 32, 32), height_m < 100 ? 6 : 1);
            const double ratio = (slopes.resolved + slopes.rough) / (0.003 + 0.00512 * wind_mps);
            fmt::print("{} m/s from {} m: {:.2f} of Cox and Munk\n", wind_mps, height_m, ratio);
            EXPECT_GT(ratio, 0.845);
            EXPECT_LT(ratio, 1.115);
        }
    }
}

TEST(Slopes, AZoomKeepsTheWavesOfANearView) {
    const Snapshot world = baked(sea_scene());
    const auto at = [](double distance_m, double fov_deg) {
        return Take{.eye = glm::dvec3(256, 0, 256) + distance_m * glm::dvec3(-0.6, 0.8, 0),
                    .target = {256, 0, 256},
                    .fov_deg = fov_deg};
    };
    const Take far = at(500, 2);
    const Take near = at(500 * std::tan(glm::radians(1.0)) / std::tan(glm::radians(15.0)), 30);
    const double ratio = slopes_seen(world, far, 2).resolved / slopes_seen(world, near, 2).resolved;
    fmt::print("a zoom's slope variance: {:.2f} of a near view's\n", ratio);
    EXPECT_NEAR(ratio, 1, 0.025);

    double worst_m = 0;
    for (const glm::vec4 drawn : host().draw(world, far).surface) {
        const glm::dvec3 point = far.eye + glm::dvec3(drawn);
        worst_m = std::max(worst_m, std::abs(point.y - water_at(world, point.x, point.z).surface_m));
    }
    fmt::print("a zoom's heights: within {:.3f} m\n", worst_m);
    EXPECT_LT(worst_m, 0.05); // the waves under four pixels long add up to about 3 cm
}

TEST(Slopes, TheSeaDoesNotRepeat) {
    const Snapshot world = baked(sea_scene({10, 270, 10'000}));
    constexpr double peak_length_m = 13.1; // of the peak period, 2.9 s
    constexpr double pixel_m = 4000.0 / 1280;
    constexpr int side = 400;
    Take take = from_above({2000, 1000, 2000}, 60, side, side);
    take.orthographic_height_m = side * pixel_m; // so that the light is the same at every pixel
    take.frame.sun = {{0.4F, 0.9F, 0}, {10, 10, 10}};
    const Frame frame = host().draw(world, take);
    double most = 0;
    for (int y = 0; y <= side / 3; ++y) {
        for (int x = -side / 3; x <= side / 3; ++x) {
            if (std::hypot(x, y) * pixel_m > 3 * peak_length_m) {
                most = std::max(most, correlation(frame, frame, {x, y}, 5));
            }
        }
    }
    fmt::print("autocorrelation: at most {:.2f}\n", most);
    EXPECT_LT(most, 0.205);
}

TEST(Foam, DoesNotPulse) {
    Scene scene = lake_and_river_scene();
    scene.rivers[0].look = WaterLook{.foam = 3};
    const Snapshot world = baked(scene);
    Take take = from_above({340, 150, 128}, 60, 1280, 40).showing("foam");
    take.orthographic_height_m = 7;
    std::vector<double> coverage;
    coverage.reserve(8);
    for (int moment = 0; moment < 8; ++moment) {
        coverage.push_back(mean_red(host().draw(world, take, 0.23 * moment)));
    }
    const auto [least, most] = std::ranges::minmax(coverage);
    EXPECT_GT(least, 0.02);
    EXPECT_LT(most / least, 1.2);
}

TEST(Foam, TravelsAtTheQueriedFlow) {
    for (const double discharge_m3s : {5, 14}) {
        Scene scene = lake_and_river_scene();
        scene.rivers[0].discharge_m3s = discharge_m3s;
        scene.rivers[0].look = WaterLook{.foam = 3};
        const Snapshot world = baked(scene);
        Take take = from_above({340, 150, 128}, 60, 192, 24).showing("foam");
        take.orthographic_height_m = 1.5;
        constexpr double step_s = 0.25;
        const Frame before = host().draw(world, take, 10);
        const Frame after = host().draw(world, take, 10 + step_s);
        std::vector<double> by_lag;
        for (int lag = -60; lag <= 60; ++lag) {
            by_lag.push_back(correlation(before, after, {lag, 0}));
        }
        const auto best = std::ranges::max_element(by_lag.begin() + 1, by_lag.end() - 1);
        const double lag = static_cast<double>(best - by_lag.begin()) - 60 +
                           (best[1] - best[-1]) / (2 * (2 * best[0] - best[1] - best[-1]));
        const double seen_mps = lag * take.orthographic_height_m / take.height / step_s;
        const double flow_mps = water_at(world, 340, 128).flow_mps.x;
        fmt::print("foam at {:.3f} m/s on a flow of {:.3f} m/s\n", seen_mps, flow_mps);
        EXPECT_GT(*best, 0.5);
        EXPECT_NEAR(seen_mps / flow_mps, 1, 0.03);
    }
}

TEST(Foam, OnAFarShoreHoldsStillUnderJitter) {
    const Snapshot world = baked(beach_scene());
    Take take =
        Take{.eye = {-280, 140, 128}, .target = {190, 0, 128}, .fov_deg = 12, .width = 240, .height = 135}
            .showing("foam");
    std::vector<double> coverage;
    for (int frame = 0; frame < 8; ++frame) {
        take.jitter = {hash_unit(1, frame) - 0.5, (frame + 0.5) / 8 - 0.5};
        coverage.push_back(mean_red(host().draw(world, take, 4)));
    }
    const auto [least, most] = std::ranges::minmax(coverage);
    fmt::print("foam covers {:.5f} to {:.5f}\n", least, most);
    EXPECT_GT(least, 0.002);
    EXPECT_LT(most / least, 1.0185);
}

TEST(Foam, PeaksWhereTheSwellBreaks) {
    const Snapshot world = baked(beach_scene({10, 225, 30'000}));
    Take take = from_above({150, 100, 128}, 60, 50, 50).showing("foam");
    take.orthographic_height_m = 100;
    std::vector<double> by_column(take.width);
    for (int moment = 0; moment < 8; ++moment) {
        const Frame frame = host().draw(world, take, 3.3 * moment);
        for (int pixel = 0; pixel < take.pixels(); ++pixel) {
            by_column[pixel % take.width] += frame.color[pixel].r;
        }
    }
    const auto peak = std::ranges::max_element(by_column);
    const double depth_m = (99 - 2 * static_cast<double>(peak - by_column.begin())) / 25;
    // Waves 1 m high break in 1.3 m of water (McCowan), and go on as bores.
    EXPECT_GT(depth_m, 0.1);
    EXPECT_LT(depth_m, 1.6);
    EXPECT_GT(*peak, 4 * by_column.front());
}

} // namespace
} // namespace tarn::test
