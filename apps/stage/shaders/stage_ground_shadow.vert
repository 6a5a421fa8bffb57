#version 460
#extension GL_GOOGLE_include_directive : require
#include "view.glsl"

layout(location = 0) in vec3 position;

void main() {
    gl_Position = clip_from_relative(position + draw.offset);
}
