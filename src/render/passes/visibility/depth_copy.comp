#version 460
#extension GL_GOOGLE_include_directive : require
// The host's depth for the compute queue, so that the host can go on using its own.
#include "render/shaderlib/scene.glsl"

layout(local_size_x = group_side, local_size_y = group_side) in;
layout(r32f) writeonly uniform image2D depth_copy;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, ivec2(ScreenSize)))) {
        imageStore(depth_copy, pixel, load(scene_depth, pixel));
    }
}
