#ifndef TARN_RENDER_CAUSTICS_SHARED_GLSL
#define TARN_RENDER_CAUSTICS_SHARED_GLSL

#include "render/passes/cascades/cascades_shared.glsl"

TARN_SHARED_BEGIN

// A lens is one half of a cascade, from the longest to the shortest. The very shortest only blurs the light.
// Its texel has the slopes, and their derivative's trace and determinant for a wave number of 1.
const int lens_count = 2 * cascade_count - 1;
const vec4 lens_ranges = vec4(4.4f, 4.4f, 6.0f, 3.0f); // from a texel's 0 to its 1

// The map of the surface around the camera, and its layers.
const int overhead_side = 48;
const int overhead_bands = 0;
const int overhead_drift = 1;
const int overhead_shape = 2;
const int overhead_kind = 3; // which is not blended
const uint overhead_layers = 4u;

TARN_SHARED_END

#endif
