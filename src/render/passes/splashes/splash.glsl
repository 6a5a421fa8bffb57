// The splashes in view, and the shape that each gives the water in a box around it.
#ifndef TARN_RENDER_SPLASH_GLSL
#define TARN_RENDER_SPLASH_GLSL

#include "render/passes/splashes/splashes_shared.glsl"
#include "render/shaderlib/frame.glsl"

layout(std140) uniform Splashes {
    SplashRecord splashes[shown_splashes];
};
uniform texture2DArray splash_shape; // the host's: a layer for each moment

// A crown that spreads and sinks, and then a jet from the middle. `radii` is from the middle, and `age` from
// 0 to 1. Gives a share of its height.
float splash_profile(float radii, float age) {
    float from_crown = (radii - 0.9 - 1.3 * sqrt(age)) / (0.3 + 0.3 * age);
    float crown = sin(pi * min(1.5 * age, 1.0)) * (1.0 - age) * exp(-from_crown * from_crown);
    float jet = sin(pi * clamp((age - 0.4) / 0.6, 0.0, 1.0));
    return max(crown, jet * jet * exp(-6.0 * radii * radii));
}

// A share of its height, and foam. `radii` is from its middle.
vec2 splash_shape_at(vec2 radii, float age) {
    if (has(with_splash_shape)) {
        vec2 uv = 0.5 + 0.5 * radii / decal_radii;
        float moment = age * float(textureSize(splash_shape, 0).z - 1);
        return mix(textureLod(sampler2DArray(splash_shape, linear_sampler), vec3(uv, floor(moment)), 0.0).xy,
                   textureLod(sampler2DArray(splash_shape, linear_sampler), vec3(uv, ceil(moment)), 0.0).xy,
                   fract(moment));
    }
    return vec2(splash_profile(length(radii), age),
                (1.0 - age) * fade_out(0.9, 1.5 + 1.5 * sqrt(age), length(radii)));
}

vec3 half_box_of(SplashRecord splash) {
    const float headroom_m = 1.0;
    return vec3(decal_radii * splash.place.w, headroom_m + splash.place.w, decal_radii * splash.place.w);
}

// Of its height, for each radius along x and z.
vec2 splash_slope_at(vec2 radii, float age) {
    const float reach = 0.05; // radii
    float here = splash_shape_at(radii, age).x;
    if (has(with_splash_shape)) {
        return (vec2(splash_shape_at(radii + vec2(reach, 0.0), age).x,
                     splash_shape_at(radii + vec2(0.0, reach), age).x) -
                here) /
               reach;
    }
    vec2 outward = radii / (length(radii) + 1e-4);
    return outward * (splash_profile(length(radii) + reach, age) - here) / reach;
}

// Height, its slopes along x and z, and foam, at `offset` from its middle.
vec4 splash_at(SplashRecord splash, vec3 offset) {
    const float whole_within = 0.8; // of its box
    vec3 in_box = abs(offset) / half_box_of(splash);
    vec2 radii = offset.xz / splash.place.w;
    float age = splash.age_s / splash.life_s;
    vec2 shape = splash_shape_at(radii, age);
    return fade_out(whole_within, 1.0, max(in_box.x, max(in_box.y, in_box.z))) *
           vec4(splash.height_m * vec3(shape.x, splash_slope_at(radii, age) / splash.place.w), shape.y);
}

#endif
