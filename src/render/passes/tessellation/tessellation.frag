#version 460
#extension GL_GOOGLE_include_directive : require
// A hit is the waves' sideways shift and the bits of one over the view depth.
#include "render/passes/tessellation/hit_bits.glsl"

layout(location = 0) in vec2 moved;
layout(location = 0) out uvec2 hit;

void main() {
    if (cut_away(1.0 / gl_FragCoord.w, gl_FragCoord.xy)) {
        discard;
    }
    hit = uvec2(packHalf2x16(moved), depth_bits(gl_FragCoord.w, gl_FrontFacing == (grid_turn() < 0.0)));
}
