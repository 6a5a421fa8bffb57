#version 460
#extension GL_GOOGLE_include_directive : require
// Lets the query count only what is in front of the host's scene.
#include "render/shaders/frame.glsl"

layout(binding = bind_scene_depth) uniform sampler2D scene_depth;

void main() {
    if (gl_FragCoord.w < inverse_depth_of(texelFetch(scene_depth, ivec2(gl_FragCoord.xy), 0).x)) {
        discard;
    }
}
