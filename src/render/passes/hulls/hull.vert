#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/shaderlib/camera.glsl"

layout(std430) readonly buffer HullVertices {
    vec4 hull_vertices[]; // from its hull's whole metres; w is the hull's number
};
layout(std430) readonly buffer HullPlaces {
    ivec4 hull_places[]; // whole metres
};

layout(location = 0) out float view_depth;

void main() {
    vec4 vertex = hull_vertices[gl_VertexIndex];
    vec3 position = relative_place(hull_places[int(vertex.w)].xyz, vertex.xyz);
    view_depth = -view_from_relative(position).z;
    gl_Position = clip_from_screen(screen_from_relative(position), ScreenSize);
}
