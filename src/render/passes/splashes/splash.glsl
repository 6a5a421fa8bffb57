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
    const float crown_start_radii = 0.9;
    const float crown_travel_radii = 1.3;
    const vec2 crown_width_by_age = vec2(0.3, 0.3);
    const float crown_haste = 1.5; // it is gone before the end
    const float jet_start = 0.4;
    const float jet_narrowness = 6.0;
    float from_crown =
        (radii - crown_start_radii - crown_travel_radii * sqrt(age)) / on_line(crown_width_by_age, age);
    float crown = sin(pi * min(crown_haste * age, 1.0)) * (1.0 - age) * exp(-from_crown * from_crown);
    float jet = sin(pi * clamp((age - jet_start) / (1.0 - jet_start), 0.0, 1.0));
    return max(crown, jet * jet * exp(-jet_narrowness * radii * radii));
}

// A share of its height, and foam. `radii` is from its middle.
vec2 splash_shape_at(vec2 radii, float age) {
    const float solid_foam_radii = 0.9;
    const vec2 foam_radii_by_root_age = vec2(1.5, 1.5);
    if (has(with_splash_shape)) {
        vec2 uv = 0.5 + 0.5 * radii / decal_radii;
        float moment = age * float(textureSize(splash_shape, 0).z - 1);
        return mix(textureLod(sampler2DArray(splash_shape, linear_sampler), vec3(uv, floor(moment)), 0.0).xy,
                   textureLod(sampler2DArray(splash_shape, linear_sampler), vec3(uv, ceil(moment)), 0.0).xy,
                   fract(moment));
    }
    return vec2(splash_profile(length(radii), age),
                (1.0 - age) *
                    fade_out(solid_foam_radii, on_line(foam_radii_by_root_age, sqrt(age)), length(radii)));
}

// Its place without the height of the wave that it hit.
vec3 still_place_of(SplashRecord splash) {
    return splash.place.xyz - vec3(0.0, splash.lift_m, 0.0);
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
