// The tiles of the screen that are worth shading.
#ifndef TARN_RENDER_SCREEN_TILES_GLSL
#define TARN_RENDER_SCREEN_TILES_GLSL

#include "render/passes/classify/classify_shared.glsl"
#include "render/shaderlib/frame.glsl"

#ifndef TILE_ACCESS
#define TILE_ACCESS readonly
#endif
layout(std430) TILE_ACCESS buffer ScreenTiles {
    TileCounts tile_counts;
    uint screen_tiles[];
};

// The three bits above the first say the same of the tiles to the right, below, and both.
const uint tile_is_wet = 1u;
const uint tile_has_bank = 16u;
const uint tile_is_bare = 32u;

ivec2 screen_tile_grid() {
    return (ivec2(ScreenSize) + screen_tile_pixels - 1) / screen_tile_pixels;
}
uint wet_tiles_start() {
    return uint(screen_tile_grid().x * screen_tile_grid().y);
}
uint bank_tiles_start() {
    return 2u * wet_tiles_start();
}

int tile_index(ivec2 tile) {
    return tile.y * screen_tile_grid().x + tile.x;
}

// The valid flag of every image that the passes over wet tiles write. Elsewhere they hold anything.
// This is for all from `pixel` to `next`, which is at most one right and one down.
bool in_wet_tiles(ivec2 pixel, ivec2 next) {
    ivec2 tile = pixel >> findMSB(screen_tile_pixels);
    ivec2 beyond = (next >> findMSB(screen_tile_pixels)) - tile;
    uint wanted = (tile_is_wet | tile_is_wet << beyond.x) * uint(1 | 1 << 2 * beyond.y);
    return has(with_every_tile) || (screen_tiles[tile_index(tile)] & wanted) == wanted;
}
bool in_wet_tile(ivec2 pixel) {
    return has(with_every_tile) ||
           (screen_tiles[tile_index(pixel >> findMSB(screen_tile_pixels))] & tile_is_wet) != 0u;
}

// A texel of a listed wet tile, in an image that has one for each `spacing` pixels. Groups share
// the tile along z. Past the list's end it is outside the image.
ivec2 texel_of(uint entry, uint part, uvec2 in_group, ivec2 spacing) {
    ivec2 side = screen_tile_pixels / spacing;
    ivec2 corner = side.x > group_side ? ivec2(part & 1u, part >> 1) : ivec2(0, part);
    ivec2 tile = unpack_place(screen_tiles[wet_tiles_start() + min(entry, tile_counts.wet_tiles - 1u)]);
    return entry < tile_counts.wet_tiles ? tile * side + group_side * corner + ivec2(in_group)
                                         : ivec2(ScreenSize);
}
#define listed_texel(spacing) texel_of(list_entry, gl_WorkGroupID.z, gl_LocalInvocationID.xy, spacing)

#endif
