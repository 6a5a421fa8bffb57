#version 460
#extension GL_GOOGLE_include_directive : require
#include "surface.glsl"
#include "tree_frond.glsl"
#include "view.glsl"

layout(location = 0) in vec4 frond;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 cover;
layout(location = 0) out uvec4 words;

void main() {
    if (between_twigs(frond.xyz)) {
        discard;
    }
    words = pack_surface(Surface(draw.kind, 0.5 * normal, vec2(0.0, frond.w), cover, vec4(0.0)));
}
