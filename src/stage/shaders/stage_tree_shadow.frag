#version 460
#extension GL_GOOGLE_include_directive : require
#include "tree_frond.glsl"

layout(location = 0) in vec3 frond;

void main() {
    if (between_twigs(frond)) {
        discard;
    }
}
