// From a scene's environment at one moment to the light and air of a frame.
#pragma once

#include "stage/light/atmosphere.hpp"
#include "stage/shaders/params.hpp"
#include "stage/stage.hpp"

namespace tarn::stage {

/// Light is in the scene's units: the sun gives 1 in space by day, and more as the exposure opens for the
/// hour.
struct Daylight {
    Ambience ambience{};
    std::vector<glm::vec3> sky_table{}; // as Sky::table, about the ambience's sun
    Fog fog{};                          // at the camera
    Fog air_fog{};                      // over the water, where the cube map is taken
    LightmapInfo lightmap{};            // left at noon unless it lights the ground
    Globals globals{};
    float per_lux = 0;
    float fov_scale = 1;
    float rain = 0; // from 0 to 1, and 0 under water
    bool water_has_own_optics = true;

    /// Whether the opaque frame would be the same in both.
    [[nodiscard]] bool looks_like(const Daylight& other) const;
};

/// The shot's setting, or the clear afternoon that stands in for none.
const Setting& setting_of(const Shot& shot);

/// The sky is that of `altitude_m`.
Result<Daylight> find_daylight(const Shot& shot, float altitude_m, bool submerged);

} // namespace tarn::stage
