// Textures whose texels stay crisp near by and do not sparkle far off. For fragment shaders, with trilinear
// samplers. Define TARN_GLOBALS_BINDING before including this.
#ifndef TARN_SAMPLING_GLSL
#define TARN_SAMPLING_GLSL

#include "tarn/globals.glsl"

// How far a pixel reaches along u and along v, in units of uv.
vec2 tarn_uv_footprint(vec2 uv_dx, vec2 uv_dy) {
    return sqrt(uv_dx * uv_dx + uv_dy * uv_dy);
}

// The nearest texel, with the step between two texels spread over one pixel. `size` is in texels.
vec4 tarn_sample_sharp(sampler2D image, vec2 size, vec2 uv, vec2 uv_dx, vec2 uv_dy) {
    vec2 edge = round(uv * size);
    // A coordinate that is constant over the screen has no footprint.
    vec2 texels_per_pixel = max(tarn_uv_footprint(uv_dx, uv_dy) * size, 1e-8);
    vec2 past_edge = clamp((uv * size - edge) / texels_per_pixel, -0.5, 0.5);
    return textureGrad(image, (edge + past_edge) / size, uv_dx, uv_dy);
}

// Four taps on a grid turned so that no two share a row or a column.
vec4 tarn_rotated_grid(sampler2D image, vec2 size, vec2 uv, float level) {
    vec2 steep = vec2(1.0, 3.0) / (8.0 * size);
    vec2 shallow = vec2(3.0, -1.0) / (8.0 * size);
    return 0.25 * (textureLod(image, uv + steep, level) + textureLod(image, uv - steep, level) +
                   textureLod(image, uv + shallow, level) + textureLod(image, uv - shallow, level));
}

// Rotated-grid supersampling where a pixel covers two texels or more, and the sharp sample below one.
vec4 tarn_sample_rgss(sampler2D image, vec2 size, vec2 uv, vec2 uv_dx, vec2 uv_dy) {
    float finest = max(size.x, size.y);
    float level = log2(max(sqrt(length(uv_dx) * length(uv_dy)) * finest, 1.0));
    vec4 filtered = mix(tarn_rotated_grid(image, size, uv, floor(level)),
                        tarn_rotated_grid(image, size, uv, floor(level) + 1.0), fract(level));
    vec2 texels = tarn_uv_footprint(uv_dx, uv_dy) * finest;
    return mix(tarn_sample_sharp(image, size, uv, uv_dx, uv_dy), filtered,
               smoothstep(1.0, 2.0, max(texels.x, texels.y)));
}

// Whichever of the two the UseRgss option chooses.
vec4 tarn_sample_texture(sampler2D image, vec2 uv) {
    vec2 size = vec2(textureSize(image, 0));
    vec2 uv_dx = dFdx(uv);
    vec2 uv_dy = dFdy(uv);
    return UseRgss == 1 ? tarn_sample_rgss(image, size, uv, uv_dx, uv_dy)
                        : tarn_sample_sharp(image, size, uv, uv_dx, uv_dy);
}

#endif
