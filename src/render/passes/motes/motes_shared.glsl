#ifndef TARN_RENDER_MOTES_SHARED_GLSL
#define TARN_RENDER_MOTES_SHARED_GLSL

#include "render/shaderlib/shared.glsl"

TARN_SHARED_BEGIN

// Motes fill cubes around the camera, each larger than the last and with larger motes.
const int mote_cubes = 3;
const int motes_a_cube = 4096;

TARN_SHARED_END

#endif
