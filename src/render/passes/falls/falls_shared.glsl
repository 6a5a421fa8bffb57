#ifndef TARN_RENDER_FALLS_SHARED_GLSL
#define TARN_RENDER_FALLS_SHARED_GLSL

#include "render/shaderlib/shared.glsl"

TARN_SHARED_BEGIN

const int sheet_layers = 3;
const int sheet_columns = 12;
const int sheet_rows = 16;
const int mist_puffs = 20;
const uint most_shown_falls = 65536u; // in one view

struct FallParameters {
    uint count;  // of the world's falls
    int as_mask; // draws opacity in place of colour
};

TARN_SHARED_END

#endif
