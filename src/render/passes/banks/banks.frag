#version 460
#extension GL_GOOGLE_include_directive : require
// Wets the host's ground beside the water, by blending over it.
#include "render/passes/banks/banks.glsl"
#include "render/passes/banks/shown_ground.glsl"
#include "render/passes/banks/wet_sand.glsl"

layout(location = 0) out vec4 color;

void main() {
    vec4 ground = shown_ground();
    float left = 1.0 - bank_wetness(field_at(ground.xyz), ground.xyz) * (1.0 - wet_darkening);
    // Sand that swash has soaked gets no darker.
    float washed =
        (tile_bits & tile_has_sand) != 0u ? sand_at(ivec2(gl_FragCoord.xy), ground.xyz).wetness : 0.0;
    color = vec4(0.0, 0.0, 0.0, ground.w * max(1.0 - left / mix(1.0, soaked_sand, washed), 0.0));
}
