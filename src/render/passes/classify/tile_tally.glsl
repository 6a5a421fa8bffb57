// The buffer in which the tiles are counted. Later passes read the tile table, as a software driver takes
// three times as long over a word of a buffer as over a texel.
#ifndef TARN_RENDER_TILE_TALLY_GLSL
#define TARN_RENDER_TILE_TALLY_GLSL

#include "render/passes/classify/tile_layout.glsl"

#ifndef TALLY_ACCESS
#define TALLY_ACCESS readonly
#endif
layout(std430) TALLY_ACCESS buffer TileTally {
    uint tile_tally[]; // each tile's flags, then the wet ones, those with banks, and those with sand
};

uint wet_tiles_start() {
    return uint(tile_total());
}
uint bank_tiles_start() {
    return 2u * uint(tile_total());
}
uint sandy_tiles_start() {
    return 3u * uint(tile_total());
}

#endif
