#version 450
#extension GL_GOOGLE_include_directive : require
// The segment from a.xyz to b.xyz, a.w pixels wide, as two triangles.

#include "probe.glsl"
#include "tarn/lines.glsl"

void main() {
    int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexIndex];
    gl_Position = tarn_line_corner(corner < 2 ? a.xyz : b.xyz, normalize(b.xyz - a.xyz), a.w, corner);
    gl_Position.z = 0.5 * (gl_Position.z + gl_Position.w);
}
