// What splashes and ripples add to the surface that a view draws.
#ifndef TARN_RENDER_STIRRED_GLSL
#define TARN_RENDER_STIRRED_GLSL

#include "render/passes/splashes/decals.glsl"

uniform texture2D ripple_image; // height, slopes, foam
uniform texture2D splash_decals;

float held_above_bed(float height_m, float depth_m) {
    const float deepest_trough = 0.9; // of the depth
    return clamp(height_m, -min(deepest_trough * max(depth_m, 0.0), stir_bound_m), stir_bound_m);
}

vec4 ripples_at(vec2 place) {
    vec2 share = (place - frame.ripple_square.xy) * frame.ripple_square.z;
    return frame.ripple_square.z > 0.0 ? textureLod(filtered(ripple_image), share, 0.0) : vec4(0.0);
}

// For a vertex of the grid that waves have moved to `place`.
float stirred_height(ivec2 vertex, vec2 place, float depth_m) {
    if (!has(with_stirring)) {
        return 0.0;
    }
    float splash_m = frame.splash_count > 0 ? load(splash_decals, vertex).x : 0.0;
    return held_above_bed(ripples_at(place).x + splash_m, depth_m);
}

struct Stirred {
    vec2 slope;
    float foam;
};

// For water that waves have moved from `rest` to `place`.
Stirred stirred_at(vec3 rest, vec2 place) {
    if (!has(with_stirring)) {
        return Stirred(vec2(0.0), 0.0);
    }
    vec4 ripple = ripples_at(place);
    vec4 decal = vec4(0.0);
    if (frame.splash_count > 0) {
        vec3 texel = decal_from_relative(rest);
        vec2 within = min(texel.xy / max(texel.z, 1e-6), vec2(frame.grid_size) - 0.5);
        decal = textureLod(filtered(splash_decals), within / frame.grid_image_size, 0.0);
    }
    return Stirred(ripple.yz + (decal.yz - decal.x) / decal_step_m(rest), max(ripple.w, decal.w));
}

#endif
