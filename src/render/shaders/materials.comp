#version 460
#extension GL_GOOGLE_include_directive : require
// Turns each water type and this frame's light into what the lighting pass needs.
#include "render/shaders/frame.glsl"
#include "world/waves/wave_table.glsl"

layout(local_size_x = 64) in;
layout(std430, binding = bind_water_types) readonly buffer WaterTypes {
    WaterOptics types[];
};
layout(binding = bind_materials, rgba32f) writeonly uniform image2D materials;

void main() {
    if (gl_GlobalInvocationID.x >= frame.water_count) {
        return;
    }
    WaterOptics type = types[gl_GlobalInvocationID.x];
    vec3 absorbed = type.absorption.rgb;
    vec3 sent_back = type.scattering.rgb * type.scattering.w;
    float sun_height = max(frame.sun_direction.y, 0.0);
    float sun_cosine =
        sqrt(1.0 - (1.0 - sun_height * sun_height) / (water_index * water_index)); // under water
    float sun_entering = 0.98 * (1.0 - pow(1.0 - sun_height, 5.0));
    vec3 irradiance = frame.sun_irradiance.rgb * sun_height * sun_entering + 0.93 * frame.sky_irradiance.rgb;
    // Remote-sensing reflectance, per steradian: Gordon et al. (1988), and Lee et al. (2002) for the surface.
    vec3 u = sent_back / max(absorbed + sent_back, 1e-6);
    vec3 below = (0.0949 + 0.0794 * u) * u;
    vec3 above = 0.52 * below / (1.0 - 1.7 * below);
    // Most scattering is so nearly forwards that it blurs the bed without hiding it.
    vec3 view_loss = absorbed + sent_back + 0.2 * type.scattering.rgb;
    // In whole numbers, so that a water's lead over the clock is exact however long the clock has run.
    int gain = int(type.waves.z) - int(speed_steps);
    float lead_s = (float(gain * frame.whole_seconds & 0xFFFF) + float(gain) * frame.second) / speed_steps;
    vec4 texels[material_texels] = {
        vec4(view_loss, 0.0), vec4((absorbed + sent_back) / sun_cosine, 0.0), vec4(above * irradiance, 0.0),
        type.waves / vec4(1.0, 1.0, speed_steps, 1.0), vec4(type.cover.xy, lead_s, type.cover.z)};
    for (int row = 0; row < material_texels; ++row) {
        imageStore(materials, ivec2(gl_GlobalInvocationID.x, row), texels[row]);
    }
}
