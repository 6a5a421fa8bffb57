#ifndef TARN_RENDER_REFLECTIONS_SHARED_GLSL
#define TARN_RENDER_REFLECTIONS_SHARED_GLSL

#include "render/shaderlib/shared.glsl"

TARN_SHARED_BEGIN

struct SmearParameters {
    float reach; // from one tap to the next, as a share of a texel's smear
};

TARN_SHARED_END

#endif
