#ifndef TARN_RENDER_BANKS_SHARED_GLSL
#define TARN_RENDER_BANKS_SHARED_GLSL

#include "render/shaderlib/shared.glsl"

TARN_SHARED_BEGIN

const int wash_pixels = 4;     // along a side, that share what swash has done
const float damp_sand = 0.55f; // all that the highest swash reaches stays this wet

struct BankParameters {
    int sandy; // whether it draws the tiles that may show washed sand, and not those with banks
};

TARN_SHARED_END

#endif
