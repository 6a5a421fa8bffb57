// What a ray from the air meets under the water.
#ifndef TARN_RENDER_BED_GLSL
#define TARN_RENDER_BED_GLSL

#include "render/passes/normals/facet.glsl"
#include "render/shaderlib/scene.glsl"

// The least sines of pitch that paths are worked out for, as a level ray would never end.
const float least_refracted_pitch = 0.3;
const float least_eye_pitch = 0.02;

struct Bed {
    vec2 pixel;          // where the host drew it
    float inverse_depth; // 0 where the host drew nothing
    vec3 position;
    float depth_m;
};

vec3 refracted_at(Facet facet) {
    return refract(-facet.to_eye, facet.seen_normal, 1.0 / water_index);
}

// How much water the straight ray crosses before it meets the host's scene.
float thickness_at(ivec2 pixel, uint found) {
    return length(pixel_ray(vec2(pixel) + 0.5)) *
           (1.0 / max(scene_inverse_depth(pixel), 1e-9) - view_depth_of(found));
}

// Follows the refracted ray down, and takes what the host drew there if that is under water.
Bed bed_along(vec2 pixel, Facet facet, vec3 refracted, float thickness_m) {
    const float least_depth_m = 0.02;
    const float deepest_bend_m = 12.0;
    const float room_share = 0.6; // of the way to the frame's edge
    float depth_m = min(max(facet.still_depth_m, least_depth_m), thickness_m);
    vec3 aim = facet.position +
               refracted * (min(depth_m, deepest_bend_m) / max(-refracted.y, least_refracted_pitch));
    vec3 screen = screen_from_relative(aim);
    vec2 shift = screen.xy / max(screen.z, 1e-3) - pixel;
    // The shift eases off towards the frame's edges, beyond which nothing is known.
    vec2 room = room_share * mix(pixel, ScreenSize - pixel, step(0.0, shift));
    vec2 target = pixel + shift * room * inversesqrt(room * room + shift * shift);
    // Every texel that the filter touches must lie under water, or things in front would bleed into it.
    bool submerged = water_around(floor(target - 0.5) + 1.0);
    target = submerged ? target : pixel;
    float inverse_depth = scene_inverse_depth(target);
    if (inverse_depth == 0.0) {
        return Bed(target, 0.0, aim, out_of_sight_m);
    }
    vec3 met = pixel_point(floor(target) + 0.5, 1.0 / inverse_depth);
    float least_m = min(0.5 * depth_m, thickness_m * facet.to_eye.y);
    return Bed(target, inverse_depth, met, submerged ? max(facet.position.y - met.y, least_m) : depth_m);
}

#endif
