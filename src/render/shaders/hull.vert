#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/shaders/frame.glsl"

#include "render/shaders/draw.glsl"

layout(std430, binding = bind_hull_vertices) readonly buffer HullVertices {
    vec4 hull_vertices[]; // from the hull's origin, along the world's axes
};

layout(location = 0) out float view_depth;

void main() {
    vec3 position = draw.hull_origin.xyz + hull_vertices[gl_VertexIndex].xyz;
    view_depth = -view_from_relative(position).z;
    gl_Position = clip_from_screen(screen_from_relative(position), ScreenSize);
}
