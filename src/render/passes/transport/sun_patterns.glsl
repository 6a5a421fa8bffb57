// How waves gather and spread the sun's light under water. None of it knows the host's shadows.
#ifndef TARN_RENDER_SUN_PATTERNS_GLSL
#define TARN_RENDER_SUN_PATTERNS_GLSL

#include "render/passes/normals/surface.glsl"
#include "render/shaderlib/noise.glsl"
#include "render/shaderlib/scene.glsl"
#include "render/shaderlib/volume.glsl"

uniform texture2D caustics_texture;

// Each has a mean of 1.
struct SunPatterns {
    float caustics; // where the ray ends
    float shafts;   // along it
};

// Longer waves squeeze and stretch the caustics, and decide which pattern is in focus. Each is from 0 to 1.
vec2 caustic_swell(vec2 entry, float turns) {
    const vec2 sizes_m = vec2(2.0, 8.0);
    const vec2 drifts_m = vec2(16.0, 32.0); // a turn
    return vec2(ground_noise(entry + drifts_m.x * turns, sizes_m.x),
                ground_noise(askew(entry) - drifts_m.y * turns, sizes_m.y));
}

vec2 caustic_wobble(vec2 uv, float turns) {
    const float reach = 0.012; // of the texture's side
    const float cycles_a_side = 3.0;
    const float cycles_a_turn = 12.0;
    return reach * sin(2.0 * pi * (cycles_a_side * uv.yx + cycles_a_turn * turns));
}

// The sun's brightness under waves, with a mean of 1. Two patterns drift through each other.
float caustics(vec3 position, float depth_m, float blur_m) {
    const float size_m = 4.0;
    const float turn_s = 32.0; // divides wave_period_s
    const vec2 swell_shift_m = vec2(0.55, 1.0);
    const float blur_gain = 1.5;
    const float sun_blur_per_m = 0.005; // of depth, as the sun is a disc
    const vec2 broad_share_by_swell = vec2(0.15, 0.45);
    const vec2 fine_share_by_swell = vec2(0.5, -0.35);
    vec3 sun = sunken_sun();
    vec2 entry = position.xz + sun.xz * (depth_m / sun.y) + frame.camera_place_m;
    float turns = looped_time() / turn_s;
    vec2 swell = caustic_swell(entry, turns);
    vec2 uv = (entry + swell_shift_m * swell) / size_m;
    float finest_m = max(blur_gain * blur_m, sun_blur_per_m * depth_m + 1e-4);
    float level = log2(finest_m * float(textureSize(caustics_texture, 0).x) / size_m);
    vec2 wobble = caustic_wobble(uv, turns);
    vec2 broad_uv = uv + wobble + vec2(2.0, 1.0) * turns;
    vec2 fine_uv = vec2(uv.x + uv.y, uv.x - uv.y) - wobble - vec2(1.0, -1.0) * turns;
    float broad = brightest_caustic * textureLod(repeating(caustics_texture), broad_uv, level + swell.y).r;
    float fine = brightest_caustic * textureLod(repeating(caustics_texture), fine_uv, level + 0.5).r;
    return mix(1.0, broad, on_line(broad_share_by_swell, swell.x)) *
           mix(1.0, fine, on_line(fine_share_by_swell, swell.y));
}

// The mean brightness of the sun along the nearest part of a ray: its shafts.
float shafts(vec2 pixel, vec3 direction, float reach_m) {
    const int steps = 14;
    const float jittered = 0.5; // of a step
    const vec2 beam_drift_mps = vec2(0.25, 0.125);
    const float beam_size_m = 1.0;
    const float bundle_drift_mps = 0.5;
    const float bundle_size_m = 4.0;
    const float beam_gain = 9.0;                                                        // for a mean near 1
    float jitter = fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715)))); // Jimenez 2014
    vec3 sun = sunken_sun();
    float sum = 0.0;
    for (int at = 0; at < steps; ++at) {
        vec3 point =
            direction * (reach_m * (float(at) + 0.5 * (1.0 - jittered) + jittered * jitter) / float(steps));
        float depth_m = max(frame.camera_water.x - point.y, 0.0);
        vec2 entry = point.xz + sun.xz * (depth_m / sun.y) + frame.camera_place_m;
        float beam = ground_noise(entry + looped_time() * beam_drift_mps, beam_size_m) *
                     ground_noise(askew(entry) - looped_time() * bundle_drift_mps, bundle_size_m);
        sum += beam_gain * beam * beam;
    }
    return sum / float(steps);
}

float shafts_reach_m(float length_m, Material material) {
    const float reach_in_losses = 2.0; // optical depths
    const float furthest_m = 14.0;
    return min(length_m, min(reach_in_losses / material.view_loss.g, furthest_m));
}

// What a pixel spans on level ground.
float blur_at(vec3 position, vec2 pixel) {
    const float least_pitch = 0.03;
    return pixel_span(length(position)) * inversesqrt(max(abs(normalize(pixel_ray(pixel)).y), least_pitch));
}

// They lie on the bed as the host drew it, and are refracted with it.
SunPatterns patterns_from_above(ivec2 pixel, uint found, float inverse_depth) {
    vec2 centre = vec2(pixel) + 0.5;
    vec3 above = pixel_point(centre, view_depth_of(found));
    vec3 bed = pixel_point(centre, 1.0 / max(inverse_depth, 1e-5));
    return SunPatterns(caustics(bed, clamp(above.y - bed.y, 0.0, out_of_sight_m), blur_at(above, centre)),
                       1.0);
}

// One over the view depth at which a ray from a wet lens meets the surface or the host's scene.
float inverse_depth_of_end(ivec2 pixel, uint found) {
    return shows_water(found) ? 1.0 / view_depth_of(found) : max(scene_inverse_depth(pixel), 1e-5);
}

float depth_under_lens(vec3 position) {
    return clamp(frame.camera_water.x - position.y, 0.0, out_of_sight_m);
}

SunPatterns patterns_from_below(ivec2 pixel, float inverse_depth) {
    vec2 centre = vec2(pixel) + 0.5;
    vec3 end = pixel_point(centre, 1.0 / inverse_depth);
    return SunPatterns(has(with_low_quality) ? 1.0
                                             : caustics(end, depth_under_lens(end), blur_at(end, centre)),
                       shafts(vec2(pixel / patch_size()) + 0.5, normalize(pixel_ray(centre)),
                              shafts_reach_m(length(end), material_of(frame.camera_water.yzw))));
}

#endif
