#version 460
#extension GL_GOOGLE_include_directive : require
// The box of the cluster that one occlusion query is about.
#include "render/shaders/frame.glsl"

#include "render/shaders/cluster.glsl"

#define GRID_ACCESS readonly
#define WORK_ACCESS readonly
#include "render/shaders/grid.glsl"

void main() {
    gl_Position = vec4(0.0, 0.0, -1.0, 1.0);
    if (gl_InstanceIndex < counts.queries) {
        // A face's corners in two bits, its side in the third, and the bits rotated for its axis.
        int face = gl_VertexIndex / 6;
        int corner = gl_VertexIndex % 3 + gl_VertexIndex % 6 / 3 | (face & 1) << 2;
        corner = (corner | corner << 3) >> face / 2 & 7;
        Box box = box_of(clusters[counts.queried_clusters[gl_InstanceIndex]]);
        gl_Position = clip_from_screen(corner_on_screen(box, corner), ScreenSize);
    }
}
