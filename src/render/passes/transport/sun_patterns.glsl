// How waves gather and spread the sun's light under water. None of it knows the host's shadows.
#ifndef TARN_RENDER_SUN_PATTERNS_GLSL
#define TARN_RENDER_SUN_PATTERNS_GLSL

#include "render/passes/caustics/caustics.glsl"
#include "render/passes/transport/transport_texel.glsl"
#include "render/shaderlib/noise.glsl"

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

// What the caustics must be smooth over, on level ground. Every quality shows the same ones.
float blur_at(vec3 position, vec2 pixel) {
    const float least_pitch = 0.03;
    const float blur_pixels = 2.0;
    return blur_pixels * pixel_span(-view_from_relative(position).z) *
           inversesqrt(max(abs(normalize(pixel_ray(pixel)).y), least_pitch));
}

// The caustics lie on the bed as the host drew it, and are refracted with it.
SunPatterns patterns_at(ivec2 pixel, uint found, float inverse_depth) {
    const vec2 shafting_slope = vec2(0.0, 0.03);
    vec2 centre = vec2(pixel) + 0.5;
    vec3 end = pixel_point(centre, 1.0 / max(inverse_depth, 1e-5));
    bool wet_lens = seen_through_water(found);
    float level = wet_lens ? frame.camera_water.x : pixel_point(centre, view_depth_of(found)).y;
    bool on_the_surface = wet_lens && shows_water(found);
    SunPatterns patterns = SunPatterns(1.0, 1.0);
    if (!has(with_low_quality)) {
        patterns.caustics = caustics(end, on_the_surface ? 0.0 : clamp(level - end.y, 0.0, out_of_sight_m),
                                     blur_at(end, centre));
    }
    if (wet_lens) {
        float beams = shafts(vec2(pixel / patch_size()) + 0.5, normalize(pixel_ray(centre)),
                             shafts_reach_m(length(end), material_of(frame.camera_water.yzw)));
        patterns.shafts = mix(1.0, beams, ramp(shafting_slope, length(overhead_at(vec2(0.0)).bands)));
    }
    return patterns;
}

#endif
