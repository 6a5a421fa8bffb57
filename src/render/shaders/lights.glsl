// The local lights, and for each tile of pixels a bit for each one that can reach it. Define MASK_ACCESS
// first.
layout(std140, binding = bind_lights) uniform Lights {
    LightRecord lights[most_lights];
};
layout(std430, binding = bind_light_masks) MASK_ACCESS buffer LightMasks {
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
    vec3 away = position - light.position.xyz;
    float squared = dot(away, away) + 0.01;
    float reach = squared / (light.position.w * light.position.w);
    float window = max(1.0 - reach * reach, 0.0);
    float cone = light.direction.w;
    float aim = cone <= -1.0 ? 1.0
                             : smoothstep(cone, mix(cone, 1.0, 0.3) + 1e-5,
                                          dot(away, light.direction.xyz) * inversesqrt(squared));
    return light.intensity.rgb * window * window * aim / squared;
}
