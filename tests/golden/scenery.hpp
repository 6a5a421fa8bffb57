// What the bare host draws under the golden pictures' water: sky, ground and boxes, traced on the CPU.
#pragma once

#include "render/host.hpp"

namespace tarn::test {

struct Box {
    glm::dvec3 low{};
    glm::dvec3 high{};
    glm::vec3 albedo{0.5F};
};

struct Scenery {
    Terrain ground{}; // its edges go on for ever; empty for none
    glm::vec3 albedo{0.5F, 0.43F, 0.3F};
    float chequer = 0; // how much darker every other square metre of the ground is
    std::vector<Box> boxes{};
    glm::dvec3 to_sun{-0.5, 0.8, 0.3}; // of any length
    float sun = 4;                     // its irradiance
    float sky = 1;                     // scales its radiance
    bool shadow_map = false;           // of the boxes, around the take's target
    float fog_end_m = 0;               // 0 for no fog
};

Terrain level_ground(double y);

/// As the bake left it.
Terrain carved_ground(const Terrain& terrain, const Snapshot& world);

/// Fills in the take's scene, light and fog.
Take set_in(const Scenery& scenery, Take take);

} // namespace tarn::test
