#ifndef TARN_RENDER_NORMALS_SHARED_GLSL
#define TARN_RENDER_NORMALS_SHARED_GLSL

#include "render/shaderlib/shared.glsl"

TARN_SHARED_BEGIN

// In the order of their names in normals.cpp.
const int show_medium = 0;
const int show_displacement = 1;
const int show_tiles = 2;
const int show_sectors = 3;
const int show_flow = 4;
const int show_depth = 5;
const int show_shore = 6;
const int show_material = 7;
const int show_normals = 8;
const int show_smoothness = 9;
const int show_foam = 10;

struct SurfaceDebugParameters {
    int view;
};

TARN_SHARED_END

#endif
