// Seas over beds that formulas give, and the statistics of their waves.
#pragma once

#include "world/asking.hpp"

#include <tarn/bake.hpp>

namespace tarn::test {

/// In a calm. The terrain has a sample every `sample_m`, and the bake a cell every `cell_m`.
inline Scene sea_on(Xz size_m, double sample_m, double cell_m,
                    const std::function<double(double x, double z)>& height_m) {
    Scene scene{.terrain = {static_cast<int>(size_m.x / sample_m),
                            static_cast<int>(size_m.z / sample_m),
                            {sample_m, sample_m}},
                .bake_cell_m = cell_m,
                .wind = {0},
                .ocean = Ocean{}};
    for (int row = 0; row < scene.terrain.rows; ++row) {
        for (int column = 0; column < scene.terrain.columns; ++column) {
            scene.terrain.heights_m.push_back(
                static_cast<float>(height_m((column + 0.5) * sample_m, (row + 0.5) * sample_m)));
        }
    }
    return scene;
}

inline World world_of(const Scene& scene) {
    return loaded(must(bake(scene)));
}

/// Four standard deviations, over seeded places within `reach_m` of `middle` along x and z, and some minutes.
inline double significant_height_m(const World& world, Xz middle, Xz reach_m = {4, 4}) {
    constexpr int moments = 300;
    const auto points =
        scattered(16, {middle.x - reach_m.x, middle.z - reach_m.z}, {2 * reach_m.x, 2 * reach_m.z});
    glm::dvec2 sums{};
    for (int moment = 0; moment < moments; ++moment) {
        for (const SurfaceSample& water : surface_at(world, 1000 * hash_unit(5, moment), points)) {
            const double rise_m = water.surface_m - water.level_m;
            sums += glm::dvec2(rise_m, rise_m * rise_m) / (moments * static_cast<double>(points.size()));
        }
    }
    return 4 * std::sqrt(sums.y - sums.x * sums.x);
}

/// In radians a metre, from the dispersion relation by bisection.
inline double wavenumber(double period_s, double depth_m) {
    const double rate = 2 * pi / period_s;
    double low = 0;
    double high = 100;
    for (int halving = 0; halving < 60; ++halving) {
        const double middle = (low + high) / 2;
        (gravity_mps2 * middle * std::tanh(middle * depth_m) > rate * rate ? high : low) = middle;
    }
    return low;
}

} // namespace tarn::test
