#ifndef TARN_RENDER_CLASSIFY_SHARED_GLSL
#define TARN_RENDER_CLASSIFY_SHARED_GLSL

#include "render/shaderlib/shared.glsl"

TARN_SHARED_BEGIN

const int screen_tile_pixels = 16; // a side of the tiles that are shaded or skipped
const int square_tiles = 4;        // a side of the squares that are drawn or skipped
const int classified_pixels = 4;   // a side of what one invocation looks at

// The head of the screen tiles' buffer. Each tile's flags follow it, then the wet ones, then those with
// banks.
struct TileCounts {
    uint wet_tiles;
    int bare_west; // the first and last tiles in which the host's scene shows above the water
    int bare_north;
    int bare_east;
    int bare_south;
};

struct ScreenWork {
    DispatchArguments pixels;
    DispatchArguments patches;
    DrawArguments banks;
};

TARN_SHARED_END

#endif
