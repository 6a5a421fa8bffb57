// The host's opaque frame.
#ifndef TARN_RENDER_SCENE_GLSL
#define TARN_RENDER_SCENE_GLSL

#include "render/shaderlib/camera.glsl"

uniform texture2D scene_color;
uniform texture2D scene_depth;

// One over its view depth, or 0 where nothing was drawn.
float scene_inverse_depth(ivec2 pixel) {
    return inverse_depth_of(load(scene_depth, pixel).x, vec2(pixel) + 0.5);
}
float scene_inverse_depth(vec2 place) {
    return scene_inverse_depth(ivec2(clamp(place, vec2(0.0), ScreenSize - 1.0)));
}

// Held to what a half float can carry.
vec3 scene_radiance(vec2 pixel) {
    vec2 place = min(pixel, ScreenSize - 0.5) / frame.image_size;
    return clamp(textureLod(filtered(scene_color), place, 0.0).rgb, 0.0, largest_half) / frame.pre_exposure;
}

#endif
