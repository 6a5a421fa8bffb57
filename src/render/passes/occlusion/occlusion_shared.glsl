#ifndef TARN_RENDER_OCCLUSION_SHARED_GLSL
#define TARN_RENDER_OCCLUSION_SHARED_GLSL

#include "render/shaderlib/shared.glsl"

TARN_SHARED_BEGIN

struct OcclusionParameters {
    uint query;
};

TARN_SHARED_END

#endif
