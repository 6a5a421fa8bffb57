#version 460
#extension GL_GOOGLE_include_directive : require
// Smooths the outlines of the water, which has one sample a pixel, by blurring along them as FXAA does
// (Lottes 2009). Then dithers.
#include "noise.glsl"

layout(binding = 3) uniform sampler2D toned;
layout(location = 0) out vec4 color;

void main() {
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
    vec4 random = random4(ivec2(gl_FragCoord.xy));
    color = vec4(mix(middle.rgb, blurred, outline) + (random.x + random.y - 1.0) * (0.75 / 255.0), 1.0);
}
