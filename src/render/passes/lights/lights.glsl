// The local lights, and for each tile of pixels a bit for each one that can reach it.
#ifndef TARN_RENDER_LIGHTS_GLSL
#define TARN_RENDER_LIGHTS_GLSL

#include "render/passes/lights/lights_shared.glsl"
#include "render/shaderlib/frame.glsl"

layout(std140) uniform Lights {
    LightRecord lights[most_lights];
};

#ifndef MASK_ACCESS
#define MASK_ACCESS readonly
#endif
layout(std430) MASK_ACCESS buffer LightMasks {
    uint light_masks[];
};

ivec2 light_tiles() {
    return (ivec2(ScreenSize) + light_tile_pixels - 1) / light_tile_pixels;
}
int light_mask_start(ivec2 tile) {
    return (tile.y * light_tiles().x + tile.x) * light_mask_words;
}

// On a surface at `position` that faces the light. It fades smoothly to nothing at the light's range.
vec3 light_irradiance(LightRecord light, vec3 position) {
    const float bulb_m2 = 0.01;   // its radius squared
    const float soft_share = 0.3; // of the cone
    vec3 away = position - light.position.xyz;
    float squared = dot(away, away) + bulb_m2;
    float reach = squared / (light.position.w * light.position.w);
    float window = max(1.0 - reach * reach, 0.0);
    float cone = light.direction.w;
    float aim = cone <= -1.0 ? 1.0
                             : smoothstep(cone, mix(cone, 1.0, soft_share) + 1e-5,
                                          dot(away, light.direction.xyz) * inversesqrt(squared));
    return light.intensity.rgb * window * window * aim / squared;
}

#endif
