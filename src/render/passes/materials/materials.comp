#version 460
#extension GL_GOOGLE_include_directive : require
// Turns each water type and this frame's light into what the lighting pass needs.
#include "render/shaderlib/frame.glsl"
#include "render/shaderlib/material.glsl"

layout(local_size_x = group_size) in;
layout(std430) readonly buffer WaterTypes {
    WaterOptics types[];
};
layout(rgba32f) writeonly uniform image2D new_materials;

// Of the speeds that have cascades.
float nearest_speed(float speed) {
    vec4 low = abs(frame_block.bulky.wave_speeds[0] - speed),
         high = abs(frame_block.bulky.wave_speeds[1] - speed);
    float gaps[most_wave_speeds] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
    int nearest = 0;
    for (int slot = 1; slot < most_wave_speeds; ++slot) {
        nearest = gaps[slot] < gaps[nearest] ? slot : nearest;
    }
    return float(nearest);
}

void main() {
    const float sun_overhead_entering = 0.98; // what the surface does not mirror
    const float sky_entering = 0.93;
    const float least_loss_per_m = 1e-6; // as mixtures are weighed by it
    if (gl_GlobalInvocationID.x >= frame.water_count) {
        return;
    }
    WaterOptics type = types[gl_GlobalInvocationID.x];
    vec3 absorbed = type.absorption.rgb;
    vec3 sent_back = type.scattering.rgb * type.scattering.w;
    float sun_height = max(frame.sun_direction.y, 0.0);
    float sun_cosine =
        sqrt(1.0 - (1.0 - sun_height * sun_height) / (water_index * water_index));   // under water
    float sun_entering = sun_overhead_entering * (1.0 - pow(1.0 - sun_height, 5.0)); // Schlick 1994
    vec3 sun = frame.sun_irradiance.rgb * sun_height;
    // With no daylight, lamps enter as the sky would.
    vec3 entering =
        mix(vec3(sky_entering), vec3(sun_entering), sun / max(sun + frame.sky_irradiance.rgb, 1e-9));
    // Remote-sensing reflectance, per steradian: Gordon et al. (1988), and Lee et al. (2002) for the surface.
    vec3 u = sent_back / max(absorbed + sent_back, 1e-6);
    vec3 below = (0.0949 + 0.0794 * u) * u;
    vec3 above = 0.52 * below / (1.0 - 1.7 * below);
    // Most scattering is so nearly forwards that it blurs the bed without hiding it.
    vec3 view_loss = max(absorbed + sent_back + hiding_share * type.scattering.rgb, least_loss_per_m);
    // In whole numbers, so that a water's lead over the clock is exact however long the clock has run.
    const int period_steps = int(speed_steps * wave_period_s);
    int gain = int(unpack_look(type.look).speed * speed_steps) - int(speed_steps);
    float lead_s =
        (float(gain * frame.whole_seconds & (period_steps - 1)) + float(gain) * frame.second) / speed_steps;
    int column = int(gl_GlobalInvocationID.x);
    imageStore(new_materials, ivec2(column, 0), vec4(view_loss, type.absorption.w));
    imageStore(new_materials, ivec2(column, 1),
               vec4((absorbed + sent_back) / sun_cosine, nearest_speed(unpack_look(type.look).speed)));
    imageStore(new_materials, ivec2(column, 2), vec4(above * entering, lead_s));
    for (int row = 0; row < look_texels; ++row) {
        imageStore(new_materials, ivec2(column, light_texels + row), type.look[row]);
    }
}
