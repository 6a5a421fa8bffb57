#version 460
#extension GL_GOOGLE_include_directive : require
// Lets the query count only what is in front of the host's scene.
#include "render/shaderlib/scene.glsl"

void main() {
    if (gl_FragCoord.w < scene_inverse_depth(ivec2(gl_FragCoord.xy))) {
        discard;
    }
}
