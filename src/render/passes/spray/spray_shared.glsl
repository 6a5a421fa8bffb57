#ifndef TARN_RENDER_SPRAY_SHARED_GLSL
#define TARN_RENDER_SPRAY_SHARED_GLSL

#include "render/shaderlib/shared.glsl"

TARN_SHARED_BEGIN

const int splash_drops = 400;
// Puffs are born in squares of plots ahead of the camera, each with plots four times as wide as the
// last.
const int spray_plots_a_side = 56;
const int spray_plots = spray_plots_a_side * spray_plots_a_side; // a whole number of groups
const int spray_squares = 3;                                     // the finest is for rapids alone
const float least_spraying_surf_m = 0.5f;
const float least_spraying_wind_mps = 12.0f;

struct PuffRecord {
    vec4 place;    // relative; w is its radius, or 0 if it does not show
    uint streak_m; // in the view's plane; this and the next are two half floats
    uint opacity_and_age;
    float seed;
    float water;
};

struct SprayParameters {
    int as_mask; // draws opacity in place of colour
};

TARN_SHARED_END

#endif
