#version 460
#extension GL_GOOGLE_include_directive : require
// Wets the host's ground beside the water, by blending over it.
#include "render/passes/banks/banks.glsl"
#include "render/passes/banks/wet_sand.glsl"
#include "render/passes/hulls/in_hull.glsl"
#include "render/passes/normals/surface.glsl"
#include "render/shaderlib/light.glsl"
#include "render/shaderlib/scene.glsl"

layout(location = 0) out vec4 color;

void main() {
    const float soaked_sand = 0.56;            // of its dry albedo
    const vec2 nearness_fade = vec2(1.0, 2.0); // the reach over the distance
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float scene_inverse = scene_inverse_depth(pixel);
    if (surface_anywhere(pixel) != 0u || scene_inverse * wet_bank_reach_m <= 1.0 || in_hull(pixel).y) {
        discard;
    }
    vec3 ground = pixel_point(gl_FragCoord.xy, 1.0 / scene_inverse);
    Field field = field_at(ground);
    float shown = ramp(nearness_fade, scene_inverse * wet_bank_reach_m) * (1.0 - fog_at(ground).a);
    float washed = swash_wetness(field, ground);
    float dark = max(bank_wetness(field, ground) * (1.0 - wet_darkening), washed * (1.0 - soaked_sand));
    vec4 sheen = sand_sheen(washed, field, ground);
    color = shown * vec4(sheen.rgb, mix(dark, 1.0, sheen.a));
}
