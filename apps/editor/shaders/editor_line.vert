#version 460
#extension GL_GOOGLE_include_directive : require
// Splines, arrows and fishing lines. Every six vertices are one segment.
#include "editor_view.glsl"

#include "tarn/lines.glsl"

layout(location = 0) in vec4 position; // and the width in pixels
layout(location = 1) in vec3 direction;
layout(location = 2) in vec4 color;

layout(location = 0) flat out vec4 shade;
layout(location = 1) noperspective out vec2 aside_px; // from the middle, and as far as the edge

void main() {
    int side = int[](0, 1, 0, 0, 1, 1)[gl_VertexIndex % 6];
    float soft_px = position.w + 1.0;
    gl_Position = for_viewport(tarn_line_corner(position.xyz, direction, soft_px, side));
    shade = color;
    aside_px = vec2(float(side) - 0.5, 0.5) * soft_px;
}
