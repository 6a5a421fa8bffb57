#version 460
#extension GL_GOOGLE_include_directive : require
#include "tree_frond.glsl"

layout(location = 0) in vec4 frond;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 cover;

void main() {
    if (between_twigs(frond.xyz)) {
        discard;
    }
}
