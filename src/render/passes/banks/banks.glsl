// The ground that water has just left.
#ifndef TARN_RENDER_BANKS_GLSL
#define TARN_RENDER_BANKS_GLSL

#include "render/shaderlib/field.glsl"
#include "render/shaderlib/noise.glsl"

const float wet_bank_reach_m = 300.0; // from the camera
const float widest_bank_m = 16.0;

// How wet the host's ground is just above the waterline, from 0 to 1.
float bank_wetness(vec3 position) {
    const float calm_m = 0.06; // how high the water wets its bank
    const float m_per_mps = 0.05;
    const float exposed_m = 0.3;
    const vec2 exposing_fetch_m = vec2(2000.0, 40000.0);
    const float white_water_m = 0.4;
    const vec2 scale_by_noise = vec2(0.6, 0.8);
    const float noise_size_m = 1.0;
    const float soaked_share = 0.3; // of that height
    const float narrowest_m = 1.0;
    const float run_per_rise = 12.0;
    const float soaked_width_m = 0.5;
    Field field = field_at(position);
    float splash_m = calm_m + m_per_mps * length(field.flow) +
                     exposed_m * ramp(exposing_fetch_m, field.fetch_m) + white_water_m * field.white_water;
    splash_m *= on_line(scale_by_noise, ground_noise(position.xz + frame.camera_place_m, noise_size_m));
    return fade_out(soaked_share * splash_m, splash_m, position.y - field.level) *
           smoothstep(max(-narrowest_m - run_per_rise * splash_m, -widest_bank_m), -soaked_width_m,
                      field.shore_m);
}

#endif
