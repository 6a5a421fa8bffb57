// How a hit is written.
#ifndef TARN_RENDER_HIT_BITS_GLSL
#define TARN_RENDER_HIT_BITS_GLSL

#include "render/shaderlib/camera.glsl"

// Half of a hit: nearer is larger, and the lowest bit is set where the surface is seen from below.
uint depth_bits(float inverse_depth, bool from_below) {
    return floatBitsToUint(inverse_depth) & ~1u | (from_below ? 1u : 0u);
}

// Seen from above, the grid's triangles turn the same way on screen as in the grid, unless the image is
// flipped.
float grid_turn() {
    return frame.clip_y_sign * sign(ProjMat[0].x * ProjMat[1].y);
}

#endif
