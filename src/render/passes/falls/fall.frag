#version 460
#extension GL_GOOGLE_include_directive : require
// Falling water and its mist, premultiplied by their opacity.
#include "render/passes/falls/falls.glsl"
#include "render/shaderlib/droplets.glsl"
#include "render/shaderlib/material.glsl"
#include "render/shaderlib/noise.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 detail;
layout(location = 2) flat in int is_mist;
layout(location = 3) flat in vec3 own; // half its width, its seed, its water type
layout(location = 0) out vec4 color;

// Octaves of noise, each fading to its mean as it gets finer than a pixel.
float billows(vec2 place, float per_pixel) {
    float sum = 0.5;
    float weight = 0.55;
    for (int octave = 0; octave < 4; ++octave) {
        sum +=
            weight * (tiling_noise(place + 17.0 * float(octave), 1024) - 0.5) * fade_out(0.4, 0.9, per_pixel);
        place *= 2.0;
        per_pixel *= 2.0;
        weight *= 0.72;
    }
    return sum;
}

void main() {
    vec2 clear_m = clearance_m(position);
    float solid_m = clear_m.x;
    float water_m = clear_m.y;
    float span_m = pixel_span(-view_from_relative(position).z);

    float opacity;
    vec3 albedo = droplet_albedo;
    if (is_mist != 0) {
        float puff =
            fade_out(0.0, 1.0, length(detail.xy) + 0.9 * (billows(1.6 * detail.xy + detail.z, 0.05) - 0.5)) *
            fade_out(0.7, 1.0, length(detail.xy));
        opacity = 0.5 * detail.w * puff * smoothstep(0.0, 1.5, min(solid_m, water_m));
    } else {
        // The pattern belongs to the moment that the water left the lip, so it stretches as the water gathers
        // speed.
        float across_m = detail.x * own.x + 31.0 * detail.z + own.y;
        float left_s = looped_time() - detail.y;
        float ropes = billows(vec2(0.55 * across_m, 0.2 * detail.y), 0.55 * span_m);
        // Air holds back the sides of each clump, which leaves it pointed.
        float lag = 1.5 * detail.y * tiling_noise(vec2(2.5 * across_m, 2.0 * left_s), 1024);
        vec2 in_clumps = vec2(1.7 * across_m, 5.0 * left_s + lag);
        float clumps = billows(in_clumps, 1.7 * span_m);
        float relief = clumps - billows(in_clumps + vec2(0.12, 0.25), 1.7 * span_m);
        float spray = billows(vec2(7.0 * across_m, 40.0 * left_s), 4.0 * span_m);
        float aerated = smoothstep(0.1, 0.75, detail.y + 0.9 * (ropes - 0.5));
        float body = 0.6 * ropes + 0.2 - 0.12 * aerated + mix(0.15, 0.75, aerated) * (clumps - 0.5) +
                     0.3 * aerated * (spray - 0.5) - 0.075 * detail.z * (1.0 + aerated) -
                     0.4 * pow(abs(detail.x), 3.0) - 0.03 * detail.y;
        opacity = smoothstep(0.02, 0.38, body) * mix(0.75, 0.97, aerated) * smoothstep(0.0, 0.12, detail.y) *
                  fade_out(0.85, 1.0, abs(detail.x));
        opacity *= smoothstep(0.0, 0.15, solid_m) * smoothstep(-0.6, 0.0, water_m);
        // The layers behind lie in the shade of those in front, and light that reaches them has crossed
        // water.
        float lit = clamp(0.42 + 0.22 * detail.z + 0.7 * (clumps - 0.5) + 1.1 * relief + 0.3 * (spray - 0.5),
                          0.08, 1.0);
        lit *=
            mix(0.2 + 1.6 * smoothstep(0.45, 0.8, billows(vec2(4.0 * across_m, 2.0 * left_s), 4.0 * span_m)),
                1.0, aerated);
        Material material = material_of(vec3(own.z, 0.0, 0.0));
        albedo *= min(lit, 1.0) * exp(-material.light_loss.rgb * 1.3 * max(1.0 - lit, 0.0));
    }
    color = lit_droplets(position, albedo, opacity, given.as_mask != 0);
}
