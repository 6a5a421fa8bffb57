#version 460
#extension GL_GOOGLE_include_directive : require
// Averages a pixel's samples. With only one, it smooths the outlines of the water by blurring along them as
// FXAA does (Lottes 2009). Then dithers.
#include "noise.glsl"
#include "params.hpp"

layout(push_constant) uniform Display {
    DisplayParams display;
};
layout(binding = 3) uniform sampler2D toned;
layout(location = 0) out vec4 color;

// Squares stand in for linear light, so that a highlight keeps its weight.
vec3 mean_of_samples() {
    float power = display.tone == tone_none ? 1.0 : 2.0;
    vec3 sum = vec3(0.0);
    for (int j = 0; j < display.samples; ++j) {
        for (int i = 0; i < display.samples; ++i) {
            sum +=
                pow(texelFetch(toned, display.samples * ivec2(gl_FragCoord.xy) + ivec2(i, j), 0).rgb + 1e-6,
                    vec3(power));
        }
    }
    return pow(sum / float(display.samples * display.samples), vec3(1.0 / power));
}

vec3 smoothed() {
    vec2 texel = 1.0 / vec2(textureSize(toned, 0));
    vec2 place = gl_FragCoord.xy * texel;
    vec4 middle = texelFetch(toned, ivec2(gl_FragCoord.xy), 0);
    vec4 luma; // at the pixel's corners
    float nearness = 0.0;
    for (int corner = 0; corner < 4; ++corner) {
        vec4 around = textureLod(toned, place + (vec2(corner & 1, corner >> 1) - 0.5) * texel, 0.0);
        luma[corner] = dot(around.rgb, vec3(0.3, 0.59, 0.11));
        nearness += 0.25 * around.a;
    }
    // 1 / distance is linear across a plane, so it differs from its neighbours' mean only at an outline.
    float outline = smoothstep(0.01, 0.04, abs(nearness - middle.a) / max(nearness, 1e-6));
    vec2 along = vec2(luma.z + luma.w - luma.x - luma.y, luma.x + luma.z - luma.y - luma.w);
    along = clamp(along / (min(abs(along.x), abs(along.y)) + 0.03), -2.0, 2.0);
    vec3 blurred = 0.35 * (textureLod(toned, place + 0.5 * along * texel, 0.0).rgb +
                           textureLod(toned, place - 0.5 * along * texel, 0.0).rgb) +
                   0.3 * middle.rgb;
    return mix(middle.rgb, blurred, outline);
}

void main() {
    vec4 random = random4(ivec2(gl_FragCoord.xy));
    float dither = display.tone == tone_film ? (random.x + random.y - 1.0) * (0.75 / 255.0) : 0.0;
    color = vec4((display.samples > 1 ? mean_of_samples() : smoothed()) + dither, 1.0);
}
