#version 460
#extension GL_GOOGLE_include_directive : require
#include "tree_shape.glsl"

layout(location = 0) out vec3 frond;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec4 cover;

void main() {
    TreeVertex vertex = tree_vertex(false);
    gl_Position = clip_from_relative(vertex.relative);
    frond = vertex.frond;
    normal = vertex.normal;
    cover = vertex.cover;
}
