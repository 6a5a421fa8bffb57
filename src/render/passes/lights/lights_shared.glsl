#ifndef TARN_RENDER_LIGHTS_SHARED_GLSL
#define TARN_RENDER_LIGHTS_SHARED_GLSL

#include "render/shaderlib/shared.glsl"

TARN_SHARED_BEGIN

const int light_tile_pixels = 32;
const int most_lights = 256;
const int lights_a_word = 32; // of a mask
const int light_mask_words = most_lights / lights_a_word;

struct LightRecord {
    vec4 position; // relative; w is its range
    vec4 intensity;
    vec4 direction; // w is the cosine of its cone
};

TARN_SHARED_END

#endif
