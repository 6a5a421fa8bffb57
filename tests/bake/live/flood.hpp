// Worlds with live water, stepped and measured through the public API.
#pragma once

#include "bake/baked.hpp"
#include "core/noise.hpp"

namespace tarn::test {

/// A little past the terrain, so that it holds every cell.
inline std::vector<Xz> all_of(const Scene& scene) {
    return rectangle({-1, -1}, {scene.terrain.size_m().x + 1, scene.terrain.size_m().z + 1});
}

/// All of it is live, between walls.
inline Scene basin(Xz size_m, const std::function<double(double, double)>& height, double manning_n = 0.03) {
    Scene scene = scene_on(size_m, height, 1);
    scene.wind.speed_mps = 0;
    scene.live_regions = {{.outline = all_of(scene), .manning_n = manning_n, .edge = LiveEdge::wall}};
    return scene;
}

inline void fill(Scene& scene, Xz low, Xz high, double level_m) {
    scene.lakes.push_back(lake_in("lake" + std::to_string(scene.lakes.size()), low, high, level_m));
    scene.lakes.back().carve = false;
}

/// Water west of a gate that runs from north to south, and opens at `opens_s`.
inline void dam_up(Scene& scene, double x, double level_m, std::optional<double> opens_s = 0) {
    const double south = scene.terrain.size_m().z + 5;
    fill(scene, {-5, -5}, {x, south}, level_m);
    scene.gates.push_back({{{x, -5}, {x, south}}, level_m + 1, opens_s});
}

inline double rough(double x, double z) {
    return 0.6 * value_noise(1, glm::dvec2(x, z) / 9.0) + 0.2 * value_noise(2, glm::dvec2(x, z) / 3.0);
}

struct Flood : World {
    explicit Flood(const Scene& scene) : Flood(must(bake(scene))) {}
    explicit Flood(std::vector<std::byte> bytes) : World(must(open_bytes(std::move(bytes)))) {
        must(load_all());
    }

    void run_to(double time_s, const Tasks& tasks = {}) { must(advance(time_s, tasks)); }

    [[nodiscard]] SurfaceSample at(double x, double z) const {
        const DVec3 point{x, topmost, z};
        SurfaceSample water;
        must(sample_still_water(snapshot(), {&point, 1}, {&water, 1}));
        return water;
    }

    [[nodiscard]] GroundSample ground(Xz place) const {
        GroundSample sample;
        must(sample_ground(snapshot(), {&place, 1}, {&sample, 1}));
        return sample;
    }

    [[nodiscard]] FloodSample flood(Xz place) const {
        FloodSample sample;
        must(sample_flood({&place, 1}, {&sample, 1}));
        return sample;
    }

    /// Calls visit(x, z, water) at every whole metre of the terrain.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (int z = 0; z < info().terrain_size_m.z; ++z) {
            for (int x = 0; x < info().terrain_size_m.x; ++x) {
                visit(x, z, at(x, z));
            }
        }
    }

    /// In m³/s, eastwards.
    [[nodiscard]] double discharge_at(double x) const {
        double sum = 0;
        for (int z = 0; z < info().terrain_size_m.z; ++z) {
            sum += at(x, z).depth_m * at(x, z).flow_mps.x;
        }
        return sum;
    }

    [[nodiscard]] double volume_m3() const { return live_report().volume_m3; }
};

} // namespace tarn::test
