#ifndef TARN_RENDER_SPRAY_SHARED_GLSL
#define TARN_RENDER_SPRAY_SHARED_GLSL

#include "render/shaderlib/shared.glsl"

TARN_SHARED_BEGIN

const int splash_drops = 400;
// The sea's spray is born in squares of plots ahead of the camera, each with plots four times as wide as the
// last.
const int spray_plots_a_side = 56;
const int spray_squares = 2;
const float least_spraying_surf_m = 0.5f;
const float least_spraying_wind_mps = 12.0f;

struct SprayParameters {
    int as_mask; // draws opacity in place of colour
};

TARN_SHARED_END

#endif
