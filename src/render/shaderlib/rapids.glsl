// Standing waves and heave at a place. It mirrors `rapids_at`.
#ifndef TARN_RENDER_RAPIDS_GLSL
#define TARN_RENDER_RAPIDS_GLSL

#include "render/shaderlib/waves.glsl"
#include "world/waves/heave.glsl"

#include "world/waves/standing_waves.glsl"

// They fade out where samples are so far apart.
const vec2 fading_rapids_m = vec2(1.0, 2.5);

struct Rapids {
    float height_m;
    vec2 slope;
    vec2 wave;     // the standing one
    float heave_m; // its amplitude
    float lace;
};

// The four texels around a place, as `between_corners` takes them.
#define rapids_corners(field, channel)                                                                       \
    textureGather(sampler2DArray(atlas_kind, nearest_sampler),                                               \
                  vec3(vec2(field.atlas_cell + 1) / vec2(textureSize(atlas_kind, 0).xy),                     \
                       textureSize(atlas_kind, 0).z - 1),                                                    \
                  channel)

// Its slope and height, and its phasor.
void add_standing_wave(inout Rapids rapids, Field field) {
    const float nudge = 1.0 / 64.0; // cells
    vec4 real_parts = rapids_corners(field, 0), imaginary_parts = rapids_corners(field, 1);
    uvec4 corners = uvec4(packHalf2x16(vec2(real_parts.w, imaginary_parts.w)),
                          packHalf2x16(vec2(real_parts.z, imaginary_parts.z)),
                          packHalf2x16(vec2(real_parts.x, imaginary_parts.x)),
                          packHalf2x16(vec2(real_parts.y, imaginary_parts.y)));
    vec2 carrier = standing_carrier(field.flow, field.depth_m, field.texel_m);
    vec3 heights = vec3(0.0); // a nudge along x, one along z, and here
    int tap = 0;
    do {
        StandingCell cell = StandingCell(unpackHalf2x16(corners.x), unpackHalf2x16(corners.y),
                                         unpackHalf2x16(corners.z), unpackHalf2x16(corners.w));
        rapids.wave = standing_wave(cell, field.in_cell + nudge * vec2(tap == 0, tap == 1), carrier);
        heights = vec3(heights.yz, standing_height(rapids.wave));
    } while (++tap < 2 + min(frame.has_rapids, 1)); // unrolled, it would need more registers
    rapids.height_m = heights.z;
    rapids.slope = (heights.xy - heights.z) / (nudge * field.texel_m);
}

void add_heave(inout Rapids rapids, Field field, float gain, float clock_s) {
    const float churn_step = 1.0 / 1024.0;
    vec4 churns = rapids_corners(field, 2) / 255.0;
    vec3 churn = between_corners(churns, field.in_cell) + vec3(0.0, 0.0, churns.w);
    float height_m = heave_of(churn.z, field.depth_m, clock_s);
    float by_churn = (heave_of(churn.z + churn_step, field.depth_m, clock_s) - height_m) / churn_step;
    rapids.height_m += gain * height_m;
    rapids.slope += gain * by_churn * churn.xy / field.texel_m;
    rapids.heave_m = gain * churn.z * churn.z * churn.z * churn.z;
}

// As they were `ago_s` before this frame. Ask before the sea state, or that waits in registers.
Rapids rapids_at(Field field, float ago_s) {
    Rapids rapids = Rapids(0.0, vec2(0.0), vec2(0.0), 0.0, 0.0);
    if (has(with_rapids) && frame.has_rapids != 0 && field.atlas_cell.x >= 0) {
        add_standing_wave(rapids, field);
        field.waters += fresh_load;
        WaveLook look = wave_look_of(field);
        float gain = look.amplitude * max(1.0 - abs(field.rise_m) / drowning_rise_m, 0.0) /
                     float(atlas_standing_steps);
        rapids = Rapids(gain * rapids.height_m, gain * rapids.slope, gain * rapids.wave, 0.0, 0.0);
        add_heave(rapids, field, look.amplitude, looped_time() + (look.lead_s - ago_s));
        vec4 laces = rapids_corners(field, 3) / 255.0;
        rapids.lace = laces.w + between_corners(laces, field.in_cell).z;
    }
    return rapids;
}

// From 0 to 1. A high wave spills down its upstream face, and its foam trails over the crest.
float spilling(vec2 wave) {
    const vec2 breaking_m = vec2(0.09, 0.24); // amplitudes
    const vec2 foamiest = vec2(0.97, -0.24);  // phase
    const vec2 on_crest = vec2(0.05, 0.9);
    float amplitude_m = length(wave);
    return ramp(breaking_m, amplitude_m) * ramp(on_crest, dot(wave, foamiest) / max(amplitude_m, 1e-4));
}

#endif
