#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/passes/visibility/pyramid.glsl"
#include "render/shaderlib/debug.glsl"

void main() {
    uint bits = pyramid[pyramid_index(0, ivec2(gl_FragCoord.xy) >> pyramid_shift(0))];
    show(vec3(bits != 0u ? nearness(pyramid_inverse_depth(bits)) : 0.0));
}
