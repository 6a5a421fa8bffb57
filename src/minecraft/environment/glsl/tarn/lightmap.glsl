// The LightmapInfo block and the 16 x 16 light map. Define TARN_LIGHTMAP_BINDING before including this.
#ifndef TARN_LIGHTMAP_GLSL
#define TARN_LIGHTMAP_GLSL

#include "tarn/block_members.h"

// clang-format off
layout(std140, binding = TARN_LIGHTMAP_BINDING) uniform LightmapInfo {
    TARN_LIGHTMAP_MEMBERS(TARN_GLSL_MEMBER)
} lightmapInfo;
// clang-format on

float tarn_brightest(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

// The colour for levels = (block light, sky light), each 0 to 15.
vec3 tarn_lightmap_color(vec2 levels) {
    vec2 brightness = levels / (60.0 - 3.0 * levels);
    float block = brightness.x * lightmapInfo.BlockFactor;
    vec3 color = block * vec3(1.0, 0.36 * block + 0.64, 0.6 * block * block + 0.4);
    color = mix(color, lightmapInfo.AmbientColor, lightmapInfo.AmbientLightFactor);
    color = 0.96 * (color + brightness.y * lightmapInfo.SkyFactor * lightmapInfo.SkyLightColor) + 0.03;

    // A dimension with ambient light ignores boss darkening and the darkness pulse.
    float unlit = lightmapInfo.AmbientLightFactor == 0.0 ? 1.0 : 0.0;
    color *= mix(vec3(1.0), vec3(0.7, 0.6, 0.6), unlit * lightmapInfo.DarkenWorldFactor);
    color *= mix(1.0, 1.0 / min(tarn_brightest(color), 1.0), lightmapInfo.NightVisionFactor);
    color = clamp(color - unlit * lightmapInfo.DarknessScale, 0.0, 1.0);

    // The gain is (1 - d^4) / (1 - d). Darkness can make d = 1, so the quotient is written out.
    float d = 1.0 - tarn_brightest(color);
    color *= mix(1.0, (1.0 + d) * (1.0 + d * d), lightmapInfo.BrightnessFactor);
    return 0.96 * color + 0.03;
}

// Where to sample the light map, bilinearly, for a vertex whose UV2 is 16 times its two levels.
vec2 tarn_lightmap_uv(vec2 uv2) {
    return clamp(uv2 / 256.0 + 1.0 / 32.0, 1.0 / 32.0, 31.0 / 32.0);
}

#endif
