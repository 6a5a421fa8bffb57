#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) in vec3 position;

void main() {
    place_vertex(position + draw.offset);
}
