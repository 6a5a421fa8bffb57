// The furthest that the host's scene lies in each block of pixels. It holds the inverted bits of one over the
// view depth, so that the largest is the furthest and 0 is a start.
#ifndef TARN_RENDER_PYRAMID_GLSL
#define TARN_RENDER_PYRAMID_GLSL

#include "render/passes/visibility/visibility_shared.glsl"
#include "render/shaderlib/frame.glsl"

#ifndef PYRAMID_ACCESS
#define PYRAMID_ACCESS readonly
#endif
layout(std430) PYRAMID_ACCESS buffer Pyramid {
    uint pyramid[];
};

int pyramid_shift(int level) {
    return findMSB(pyramid_block_pixels) + 2 * level;
}

int pyramid_index(int level, ivec2 block) {
    // Every level has the room of the first.
    ivec2 blocks = (ivec2(ScreenSize) + pyramid_block_pixels - 1) / pyramid_block_pixels;
    return (level * blocks.y + block.y) * blocks.x + block.x;
}

float pyramid_inverse_depth(uint bits) {
    return uintBitsToFloat(~bits);
}

#endif
