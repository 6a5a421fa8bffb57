// The host's ground at a fragment of banks.vert.
#ifndef TARN_RENDER_SHOWN_GROUND_GLSL
#define TARN_RENDER_SHOWN_GROUND_GLSL

#include "render/passes/hulls/in_hull.glsl"
#include "render/passes/normals/surface.glsl"
#include "render/passes/visibility/visibility_shared.glsl"
#include "render/shaderlib/light.glsl"
#include "render/shaderlib/scene.glsl"

layout(location = 0) flat in uint tile_bits;

// Its place, and how much of its wetness shows. Discards a fragment of water.
vec4 shown_ground() {
    const vec2 nearness_fade = vec2(1.0, 2.0); // the reach over the distance
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float scene_inverse = scene_inverse_depth(pixel);
    if (((tile_bits & tile_is_wet) != 0u && surface_at(pixel) != 0u) ||
        scene_inverse * wet_bank_reach_m <= 1.0 || in_hull(pixel).y) {
        discard;
    }
    vec3 ground = pixel_point(gl_FragCoord.xy, 1.0 / scene_inverse);
    return vec4(ground, ramp(nearness_fade, scene_inverse * wet_bank_reach_m) * (1.0 - fog_at(ground).a));
}

#endif
