#version 460
#extension GL_GOOGLE_include_directive : require
// The box of the cluster that one occlusion query is about.
#include "render/passes/occlusion/occlusion_shared.glsl"
#include "render/passes/visibility/cluster.glsl"

layout(push_constant) uniform Parameters {
    OcclusionParameters given;
};

void main() {
    gl_Position = nowhere;
    if (given.query < in_doubt.count) {
        // A face's corners in two bits, its side in the third, and the bits rotated for its axis.
        int face = gl_VertexIndex / 6;
        int corner = gl_VertexIndex % 3 + gl_VertexIndex % 6 / 3 | (face & 1) << 2;
        corner = (corner | corner << 3) >> face / 2 & 7;
        Box box = box_of(clusters[in_doubt.clusters[given.query]]);
        gl_Position = clip_from_screen(corner_on_screen(box, corner), ScreenSize);
    }
}
