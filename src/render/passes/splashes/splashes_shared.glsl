#ifndef TARN_RENDER_SPLASHES_SHARED_GLSL
#define TARN_RENDER_SPLASHES_SHARED_GLSL

#include "render/shaderlib/shared.glsl"

TARN_SHARED_BEGIN

const int shown_splashes = 64;
const float decal_radii = 3.5f; // from a splash's middle to the side of its box

struct SplashRecord {
    vec4 place; // relative; w is its radius
    float age_s;
    float life_s;
    float height_m;
    int step; // of this frame's, the one that it enters the simulation in
    int seed;
    float lift_m; // of its place, by the waves
    int unused_b;
    int unused_c;
};

TARN_SHARED_END

#endif
