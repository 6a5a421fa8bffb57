#version 460
#extension GL_GOOGLE_include_directive : require
// One invocation for each block of the finest level.
#define PYRAMID_ACCESS
#include "render/passes/visibility/pyramid.glsl"
#include "render/shaderlib/scene.glsl"

layout(local_size_x = group_side, local_size_y = group_side) in;

void main() {
    ivec2 corner = pyramid_block_pixels * ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(corner, ivec2(ScreenSize)))) {
        return;
    }
    const int gathers = pyramid_block_pixels / 2; // along a side, a power of two
    float gap = 1.0;                              // from the far plane, as stored
    for (int quad = 0; quad < gathers * gathers && gap > 0.0; ++quad) {
        vec2 middle = vec2(corner + 2 * ivec2(quad & (gathers - 1), quad >> findMSB(gathers)) + 1);
        vec4 gaps = abs(textureGather(nearest(scene_depth), gather_place(middle)) - frame.far_depth);
        gap = min(gap, min(min(gaps.x, gaps.y), min(gaps.z, gaps.w)));
    }
    uint bits = ~floatBitsToUint(inverse_depth_of(abs(frame.far_depth - gap), vec2(corner)));
    for (int level = 0; level < pyramid_levels; ++level) {
        atomicMax(pyramid[pyramid_index(level, corner >> pyramid_shift(level))], bits);
    }
}
