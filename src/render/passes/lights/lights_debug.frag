#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/passes/lights/lights.glsl"
#include "render/shaderlib/debug.glsl"

void main() {
    const float white_count = 16.0;
    int count = 0;
    for (int word = 0; lights_a_word * word < frame.light_count; ++word) {
        count += bitCount(light_masks[light_mask_start(ivec2(gl_FragCoord.xy) / light_tile_pixels) + word]);
    }
    show(vec3(float(count) / white_count));
}
