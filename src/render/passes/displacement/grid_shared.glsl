#ifndef TARN_RENDER_GRID_SHARED_GLSL
#define TARN_RENDER_GRID_SHARED_GLSL

#include "render/shaderlib/shared.glsl"

TARN_SHARED_BEGIN

const int tile_quads = 16;         // a side of a tile of the grid, each about 2 pixels
const int block_side = group_side; // vertices

TARN_SHARED_END

#endif
