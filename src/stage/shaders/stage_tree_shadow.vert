#version 460
#extension GL_GOOGLE_include_directive : require
#include "tree_shape.glsl"

layout(location = 0) out vec3 frond;

void main() {
    TreeVertex vertex = tree_vertex(true);
    // Moved down the sun's rays, a bare outline does not shade the branches that it stands for.
    float back_m = draw.branches == 0 ? 2.0 : 0.0;
    gl_Position = clip_from_relative(vertex.relative - back_m * scenery.sun_direction);
    frond = vertex.frond;
}
