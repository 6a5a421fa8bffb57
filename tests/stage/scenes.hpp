// Small scenes whose shape is known in closed form.
#pragma once

#include "core/math.hpp"
#include "support/support.hpp"

#include <tarn/bake.hpp>
#include <tarn/io.hpp>
#include <tarn/world.hpp>

namespace tarn::test {

/// A square terrain with its corner at the origin and heights height_m(x, z).
template <class Height>
Terrain terrain_of(int side, double cell_m, const Height& height_m) {
    Terrain terrain{.columns = side, .rows = side, .cell_m = {cell_m, cell_m}};
    for (int j = 0; j < side; ++j) {
        for (int i = 0; i < side; ++i) {
            terrain.heights_m.push_back(static_cast<float>(height_m((i + 0.5) * cell_m, (j + 0.5) * cell_m)));
        }
    }
    return terrain;
}

/// A still pond at 100 m, from 200 to 300 m in x and z.
inline Scene pond_on(Terrain terrain) {
    Scene scene{.terrain = std::move(terrain)};
    scene.wind.speed_mps = 0;
    scene.lakes.push_back({.name = "pond",
                           .shore = {{200, 200}, {300, 200}, {300, 300}, {200, 300}},
                           .smooth = false,
                           .level_m = 100});
    return scene;
}

inline Snapshot baked(const Scene& scene) {
    World world = must(World::open_bytes(must(bake(scene))));
    must(world.load_all());
    return world.snapshot();
}

template <class Channel>
glm::dvec3 pixel(const RgbImage<Channel>& image, int x, int y) {
    const Channel* first = &image.channels[3 * (static_cast<std::size_t>(y) * image.width + x)];
    return {first[0], first[1], first[2]};
}

} // namespace tarn::test
