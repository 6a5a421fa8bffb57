#version 460
#extension GL_GOOGLE_include_directive : require
// One invocation for each block of the finest level.
#include "render/shaders/frame.glsl"

#define PYRAMID_ACCESS
#include "render/shaders/pyramid.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = bind_scene_depth) uniform sampler2D scene_depth;

void main() {
    ivec2 corner = 16 * ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(corner, ivec2(ScreenSize))) || frame.culling == 0) {
        return;
    }
    float gap = 1.0; // from the far plane, as stored
    for (int quad = 0; quad < 64 && gap > 0.0; ++quad) {
        vec2 middle = vec2(corner + 2 * ivec2(quad & 7, quad >> 3) + 1);
        vec4 gaps = abs(textureGather(scene_depth, middle / ScreenSize) - frame.far_depth);
        gap = min(gap, min(min(gaps.x, gaps.y), min(gaps.z, gaps.w)));
    }
    uint bits = floatBitsToUint(max(inverse_depth_of(abs(frame.far_depth - gap)), 0.0));
    for (int level = 0; level < pyramid_levels; ++level) {
        atomicMin(pyramid[pyramid_index(level, corner >> pyramid_shift(level))], bits);
    }
}
