#ifndef TARN_RENDER_REFLECTIONS_SHARED_GLSL
#define TARN_RENDER_REFLECTIONS_SHARED_GLSL

#include "render/shaderlib/shared.glsl"

TARN_SHARED_BEGIN

const int skyline_side = 32;

// Places are relative.
struct OutskirtsConstants {
    mat4 planar_from_relative; // to homogeneous u, v and depth; w is in metres
    vec4 cube_position;        // w is 1 if the host has stated it
    vec4 land_corner;          // the lowest
    vec4 land_scale;           // one over its size in x and z, and its relief in y
    float land_cell_m;
    float planar_level;
    vec2 padding;
};

TARN_SHARED_END

#endif
