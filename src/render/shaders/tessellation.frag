#version 460
// A hit is the waves' sideways shift and the bits of one over the view depth.
layout(location = 0) in vec2 moved;
layout(location = 0) out uvec2 hit;

void main() {
    hit = uvec2(packHalf2x16(moved), floatBitsToUint(gl_FragCoord.w));
}
