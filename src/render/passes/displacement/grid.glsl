// The displaced grid, and which of its blocks have water. Only those, and the listed tiles, hold this frame's
// vertices.
#ifndef TARN_RENDER_GRID_GLSL
#define TARN_RENDER_GRID_GLSL

#include "render/passes/displacement/grid_shared.glsl"
#include "render/shaderlib/camera.glsl"

#ifndef GRID_ACCESS
#define GRID_ACCESS readonly
#endif
// xyz: the bits of its homogeneous place on screen. w: how far waves moved it, as two half floats.
layout(std430) GRID_ACCESS buffer Grid {
    uvec4 grid[];
};

#ifndef BLOCKS_ACCESS
#define BLOCKS_ACCESS readonly
#endif
layout(std430) BLOCKS_ACCESS buffer Blocks {
    uint wet_block_count;
    uint blocks[]; // for each whether it is wet, and then the wet ones' places
};

const uint no_vertex = 0xFFFFFFFFu;

int grid_index(ivec2 vertex) {
    return vertex.y * frame.grid_size.x + vertex.x;
}

int block_index(ivec2 block) {
    return block.y * (frame.grid_size.x / block_side + 1) + block.x;
}

uint wet_blocks_start() {
    return uint(block_index(ivec2(0, frame.grid_size.y / block_side + 1)));
}

#endif
