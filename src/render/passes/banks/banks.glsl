// The ground that water has just left.
#ifndef TARN_RENDER_BANKS_GLSL
#define TARN_RENDER_BANKS_GLSL

#include "render/passes/visibility/visibility_shared.glsl"
#include "render/shaderlib/field.glsl"
#include "render/shaderlib/noise.glsl"

const float highest_bank_m = 1.25;
const vec2 bank_scale_by_noise = vec2(0.6, 0.8);

// How high the water wets its bank, at most.
float bank_height(Field field) {
    const float calm_m = 0.06;
    const float m_per_mps = 0.05;
    const float exposed_m = 0.3;
    const vec2 exposing_fetch_m = vec2(2000.0, 40000.0);
    const float white_water_m = 0.4;
    float usual_m = calm_m + m_per_mps * length(field.flow) +
                    exposed_m * ramp(exposing_fetch_m, field.fetch_m) + white_water_m * field.white_water;
    return min(usual_m * on_line(bank_scale_by_noise, 1.0), highest_bank_m);
}

float bank_width(float height_m) {
    const float narrowest_m = 1.0;
    const float run_per_rise = 12.0;
    return min(narrowest_m + run_per_rise * height_m, widest_bank_m);
}

// Whether a bank can reach into ground that lies within `radius_m` of where `field` is, and no lower than
// `lowest`. The shore's distance changes by at most a metre in a metre, and only rivers slope or change fast.
bool may_hold_bank(Field field, float lowest, float radius_m) {
    const float still_margin = 1.25;
    const float still_radius_m = 2.0; // further off there may be other water
    bool still = field.river_share == 0.0 && field.level_slope == vec2(0.0) && radius_m < still_radius_m;
    float height_m = still ? still_margin * bank_height(field) : highest_bank_m;
    return field.shore_m + radius_m + field.texel_m > -bank_width(height_m) &&
           lowest - field.level < height_m + (still ? 0.0 : radius_m);
}

// How wet the host's ground is just above the waterline, from 0 to 1.
float bank_wetness(Field field, vec3 position) {
    const float noise_size_m = 1.0;
    const float soaked_share = 0.3; // of its height
    const float soaked_width_m = 0.5;
    float height_m =
        bank_height(field) / on_line(bank_scale_by_noise, 1.0) *
        on_line(bank_scale_by_noise, ground_noise(position.xz + frame.camera_place_m, noise_size_m));
    float over_m = position.y - field.level;
    const vec2 drying = vec2(0.01, 0.7);
    const vec2 flooded_height_m = vec2(0.5, 1.5); // over the ground
    return max(fade_out(soaked_share * height_m, height_m, over_m) *
                   smoothstep(-bank_width(height_m), -soaked_width_m, field.shore_m),
               ramp(drying, field.soaked) * fade_out(flooded_height_m, over_m + field.depth_m));
}

#endif
