#ifndef TARN_RENDER_SPRAY_SHARED_GLSL
#define TARN_RENDER_SPRAY_SHARED_GLSL

#include "render/shaderlib/shared.glsl"

TARN_SHARED_BEGIN

const int splash_drops = 400;

struct SprayParameters {
    int as_mask; // draws opacity in place of colour
};

TARN_SHARED_END

#endif
