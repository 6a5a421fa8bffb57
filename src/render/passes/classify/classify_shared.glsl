#ifndef TARN_RENDER_CLASSIFY_SHARED_GLSL
#define TARN_RENDER_CLASSIFY_SHARED_GLSL

#include "render/shaderlib/shared.glsl"

TARN_SHARED_BEGIN

const int screen_tile_pixels = 16; // a side of the tiles that are shaded or skipped
const int square_tiles = 4;        // a side of the squares that are drawn or skipped
const int classified_pixels = 8;   // a side of what one invocation looks at

// The lists of wet tiles. Each tile is on one of the first three, and on the last.
const int uneven_tiles = 0; // with a shore, an outline or far water: each pixel works out everything
const int foamy_tiles = 1;  // even, so that pixels can blend what their tile's nodes have worked out
const int clear_tiles = 2;  // even, and with nothing afloat
const int wet_tiles = 3;
const int tile_lists = 4;

// The tile table is an image: a row for the bare bounds, the tiles' flags, and then the lists in rows of
// this. An entry has a tile's column, its row and its flags, which are 0 past the list's end.
const int table_row = 256;
const uint sandy_tiles_a_group = 4u;

struct TileCounts {
    uint wet;
    uint sandy;
    int bare_west; // the first and last tiles in which the host's scene shows above the water
    int bare_north;
    int bare_east;
    int bare_south;
};

struct ScreenWork {
    DispatchArguments nodes;
    DispatchArguments pixels;
    DispatchArguments patches;
    DispatchArguments wash;
    DrawArguments banks;
    DrawArguments sand;
};

TARN_SHARED_END

#endif
