// What is known of each tile of the screen, and where it lies in the tile table.
#ifndef TARN_RENDER_TILE_LAYOUT_GLSL
#define TARN_RENDER_TILE_LAYOUT_GLSL

#include "render/passes/classify/classify_shared.glsl"
#include "render/shaderlib/frame.glsl"

// The three bits above the first say the same of the tiles to the right, below, and both.
const uint tile_is_wet = 1u;
const uint tile_has_bank = 16u;
const uint tile_is_bare = 32u;
const uint tile_is_uneven = 64u;
const uint tile_has_sand = 128u; // that swash may have wetted
const uint tile_flag_bits = 255u;

int tile_total() {
    return frame.tile_grid.x * frame.tile_grid.y;
}
int tile_index(ivec2 tile) {
    return tile.y * frame.tile_grid.x + tile.x;
}

ivec2 flags_texel(ivec2 tile) {
    return ivec2(tile.x, 1 + tile.y);
}
ivec2 entry_texel(int list, int entry) {
    const int shift = findMSB(table_row);
    return ivec2(entry & (table_row - 1),
                 1 + frame.tile_grid.y + list * ((tile_total() >> shift) + 1) + (entry >> shift));
}

#endif
