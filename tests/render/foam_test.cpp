// The foam of the drawn surface.
#include "render/measures.hpp"

#include "core/noise.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tarn::test {
namespace {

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
        scene.rivers[0].look = WaterLook{.amplitude = 0, .foam = 3}; // a standing crest stays white
        const Snapshot world = baked(scene);
        Take take = from_above({340, 150, 128}, 60, 192, 24).showing("foam");
        take.orthographic_height_m = 1.5;
        constexpr double step_s = 0.25;
        const Frame before = host().draw(world, take, 10);
        const Frame after = host().draw(world, take, 10 + step_s);
        const auto [lag, likeness] = best_shift(before, after, 60);
        const double seen_mps = lag * take.orthographic_height_m / take.height / step_s;
        const double flow_mps = water_at(world, 340, 128).flow_mps.x;
        fmt::print("foam at {:.3f} m/s on a flow of {:.3f} m/s\n", seen_mps, flow_mps);
        EXPECT_GT(likeness, 0.5);
        EXPECT_NEAR(seen_mps / flow_mps, 1, 0.03);
    }
}

TEST(Foam, IsCarriedFarPastItsRapidAndGathersBesideTheCurrent) {
    // The river is steep for 30 m, or nowhere, and then runs on slowly.
    const auto cover = [](double drop_m, double x, double z) {
        const Scene scene{.terrain = terrain_of(128, 2,
                                                [&](double along, double) {
                                                    return 20 - 0.001 * along -
                                                           drop_m * std::clamp((along - 20) / 30, 0.0, 1.0);
                                                }),
                          .wind = {0},
                          .rivers = {{.name = "river",
                                      .points = {{2, 128}, {254, 128}},
                                      .width_m = {16},
                                      .depth_m = {1},
                                      .discharge_m3s = 10,
                                      .falls = false}}};
        Take take = from_above({x, 60, z}, 60, 256, 24).showing("foam");
        take.orthographic_height_m = 1.5;
        const Snapshot world = baked(scene);
        double sum = 0;
        for (int moment = 0; moment < 4; ++moment) {
            sum += mean_red(host().draw(world, take, 0.55 * moment)) / 4;
        }
        return sum;
    };
    constexpr double seam_z = 135;
    const double carried = cover(2.5, 75, seam_z);
    fmt::print("{:.4f} on the seam, {:.4f} mid-stream, {:.4f} far on, {:.4f} without a rapid\n", carried,
               cover(2.5, 75, 128), cover(2.5, 200, seam_z), cover(0, 75, seam_z));
    EXPECT_GT(carried, 2 * cover(0, 75, seam_z));
    EXPECT_GT(carried, 2 * cover(2.5, 75, 128));
    EXPECT_GT(carried, 2 * cover(2.5, 200, seam_z));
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
    EXPECT_LT(most / least, 1.02);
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
