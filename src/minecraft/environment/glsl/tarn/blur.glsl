// A box blur along one axis, at half the taps. Define TARN_GLOBALS_BINDING before including this.
#ifndef TARN_BLUR_GLSL
#define TARN_BLUR_GLSL

#include "tarn/globals.glsl"

// A pass's own radius in texels, or the MenuBlurRadius option where that is under one half.
int tarn_blur_radius(float radius) {
    return radius >= 0.5 ? int(radius + 0.5) : MenuBlurRadius;
}

// The mean of 2 radius + 1 texels around the texel centre `uv`. `axis` is (1, 0) or (0, 1). `image` must
// be bilinear and clamped: a tap between two texels reads both, and the odd one out gets half the weight.
vec4 tarn_box_blur(sampler2D image, vec2 uv, vec2 axis, int radius) {
    vec2 texel = axis / vec2(textureSize(image, 0));
    vec4 sum = 0.5 * textureLod(image, uv + float(radius) * texel, 0.0);
    for (int first = -radius; first < radius; first += 2) {
        sum += textureLod(image, uv + (float(first) + 0.5) * texel, 0.0);
    }
    return sum / (float(radius) + 0.5);
}

#endif
