// The ground that water has just left.
#ifndef TARN_RENDER_BANKS_GLSL
#define TARN_RENDER_BANKS_GLSL

#include "render/shaderlib/field.glsl"
#include "render/shaderlib/noise.glsl"

const float wet_bank_reach_m = 300.0; // from the camera
const float widest_bank_m = 16.0;

// How wet the host's ground is just above the waterline, from 0 to 1.
float bank_wetness(vec3 position) {
    Field field = field_at(position);
    float splash_m = 0.06 + 0.05 * length(field.flow) + 0.3 * smoothstep(2000.0, 40000.0, field.fetch_m) +
                     0.4 * field.white_water;
    splash_m *= 0.6 + 0.8 * ground_noise(position.xz + frame.camera_place_m, 1.0);
    return fade_out(0.3 * splash_m, splash_m, position.y - field.level) *
           smoothstep(max(-1.0 - 12.0 * splash_m, -widest_bank_m), -0.5, field.shore_m);
}

#endif
