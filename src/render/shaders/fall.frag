#version 460
#extension GL_GOOGLE_include_directive : require
// Falling water and its mist, premultiplied by their opacity.
#include "render/shaders/frame.glsl"

#define TARN_FOG_BINDING bind_fog
#include "tarn/fog.glsl"

#include "render/shaders/draw.glsl"
#include "render/shaders/facet.glsl"
#include "render/shaders/noise.glsl"
#include "render/shaders/volume.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 detail;
layout(location = 2) flat in int is_mist;
layout(location = 0) out vec4 color;

// Octaves of noise, each fading to its mean as it gets finer than a pixel.
float billows(vec2 place, float per_pixel) {
    float sum = 0.5;
    float weight = 0.55;
    for (int octave = 0; octave < 4; ++octave) {
        sum += weight * (tiling_noise(place + 17.0 * float(octave), 1024) - 0.5) *
               smoothstep(0.9, 0.4, per_pixel);
        place *= 2.0;
        per_pixel *= 2.0;
        weight *= 0.72;
    }
    return sum;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float view_depth = -view_from_relative(position).z;
    float solid_m = 1.0 / max(scene_inverse_depth(gl_FragCoord.xy), 1e-9) - view_depth;
    vec4 water = imageLoad(surface, pixel);
    float water_m = water.w == no_water ? 1e9 : -view_from_relative(water.xyz).z - view_depth;
    float span_m = pixel_span(view_depth);

    float opacity;
    vec3 albedo = vec3(0.84, 0.88, 0.9);
    if (is_mist != 0) {
        float puff = smoothstep(1.0, 0.0,
                                length(detail.xy) + 0.9 * (billows(1.6 * detail.xy + detail.z, 0.05) - 0.5)) *
                     smoothstep(1.0, 0.7, length(detail.xy));
        opacity = 0.5 * detail.w * puff * smoothstep(0.0, 1.5, min(solid_m, water_m));
    } else {
        // The pattern belongs to the moment that the water left the lip, so it stretches as the water gathers
        // speed.
        float across_m = 0.5 * detail.x * draw.fall_lip.w + 31.0 * detail.z + draw.fall_seed;
        float left_s = looped_time() - detail.y;
        float strands = billows(vec2(0.9 * across_m, 0.25 * detail.y), 0.9 * span_m);
        float clumps = billows(vec2(2.2 * across_m, 4.0 * left_s), 2.2 * span_m);
        float aerated = smoothstep(0.05, 0.7, detail.y + 0.5 * (strands - 0.5));
        float body = 0.55 * strands + 0.55 * clumps - 0.1 * detail.z - 0.45 * pow(abs(detail.x), 5.0);
        opacity = smoothstep(0.3, 0.56, body) * mix(0.5, 0.95, aerated) * smoothstep(0.0, 0.2, detail.y) *
                  smoothstep(1.0, 0.9, abs(detail.x));
        opacity *= smoothstep(0.0, 0.15, solid_m) * smoothstep(-0.6, 0.0, water_m);
        Material material = material_of(vec3(float(draw.fall_water), 0.0, 0.0));
        albedo *= exp(-material.light_loss.rgb * mix(2.5, 0.25, aerated * smoothstep(0.25, 0.65, clumps))) *
                  (0.62 + 0.1 * detail.z + 0.35 * clumps);
    }
    // Droplets scatter light every way, so the sun lights them from behind as well.
    vec3 irradiance = frame.sky_irradiance.rgb + 0.65 * sunlit_share(position) *
                                                     step(0.0, frame.sun_direction.y) *
                                                     frame.sun_irradiance.rgb;
    vec3 radiance = mix(albedo / pi * irradiance, FogColor.rgb, tarn_fog_share(position));
    opacity *= seen_through_water(imageLoad(shading, pixel).w) ? 0.0 : 1.0;
    color = vec4(min(radiance * frame.pre_exposure, 6e4), 1.0) * opacity;
}
