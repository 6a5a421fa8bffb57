#version 460
#extension GL_GOOGLE_include_directive : require
// Darkens the sand that swash has left. Freshly drained, it keeps a film, which mirrors the haze on the
// horizon.
#include "render/passes/banks/shown_ground.glsl"
#include "render/passes/banks/wet_sand.glsl"

layout(location = 0) out vec4 color;

void main() {
    const vec2 glazed = vec2(0.65, 1.0);
    const float smooth_share = 0.7; // of the sand, between its grains
    const float facing_reflectance = 0.02;
    vec4 ground = shown_ground();
    Sand sand = sand_at(ivec2(gl_FragCoord.xy), ground.xyz);
    float grazing = 1.0 - min(abs(normalize(ground.xyz).y), 0.999);
    float sheen = smooth_share * ramp(glazed, sand.wetness) * sand.flatness *
                  mix(facing_reflectance, 1.0, grazing * grazing * grazing * grazing * grazing);
    color = ground.w * vec4(sheen * frame.pre_exposure * fog_at(ground.xyz).rgb,
                            mix(sand.wetness * (1.0 - soaked_sand), 1.0, sheen));
}
