#version 460
#extension GL_GOOGLE_include_directive : require
// Exposed light to sRGB. Alpha is 0 off the water, and on it is in proportion to 1 / distance.
#include "noise.glsl"
#include "params.hpp"

layout(push_constant) uniform Display {
    DisplayParams display;
};

layout(binding = 0) uniform sampler2D colors;
layout(binding = 1) uniform sampler2D depths_with_water;
layout(binding = 2) uniform sampler2D depths_without_water;
layout(location = 0) out vec4 toned;

// A film-like curve with a slight toe and a long shoulder, which keeps middle grey where it is.
vec3 film(vec3 light) {
    // Bright colours bleed into the other channels, and so go to white instead of to a primary.
    float peak = max(light.r, max(light.g, light.b));
    light = mix(light, vec3(peak), 0.5 * peak * peak / (peak * peak + 16.0));
    vec3 steep = pow(light, vec3(1.27));
    return min(1.04 * steep / (steep + 0.5), 1.0);
}

vec3 srgb_from_linear(vec3 value) {
    return mix(12.92 * value, 1.055 * pow(value, vec3(1.0 / 2.4)) - 0.055,
               greaterThan(value, vec3(0.0031308)));
}

// How much of a pixel falling drops cover: three sheets of slanted streaks, each finer and slower.
float rain_streaks(vec2 place) {
    float cover = 0.0;
    for (int sheet = 1; sheet <= 3; ++sheet) {
        float across = (place.x + 0.12 * place.y) * 70.0 * float(sheet);
        float along = place.y * 4.0 * float(sheet) - 12.0 * display.time_s +
                      9.0 * random4(ivec2(floor(across), sheet)).x;
        vec4 random = random4(ivec2(floor(across), floor(along)) + 999 * sheet);
        cover += step(random.y, 0.6 * display.rain) *
                 fade(0.0, 0.07 * float(sheet), abs(fract(across) - 0.25 - 0.5 * random.x)) *
                 fade(0.0, 0.22, abs(fract(along) - 0.5)) / float(sheet);
    }
    return cover;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 light = clamp(texelFetch(colors, pixel, 0).rgb, 1e-6, 6e4); // pow is undefined at 0
    if (display.tone == tone_none) {
        toned = vec4(min(light, 1.0), 0.0);
        return;
    }
    if (display.rain > 0.0) {
        light += rain_streaks(gl_FragCoord.xy / float(textureSize(colors, 0).y)) * 0.3 * sqrt(light.g);
    }
    float depth = texelFetch(depths_with_water, pixel, 0).x;
    bool water = depth != texelFetch(depths_without_water, pixel, 0).x;
    toned = vec4(srgb_from_linear(display.tone == tone_film ? film(light) : min(light, 1.0)),
                 water ? max(1e4 * depth, 1e-4) : 0.0);
}
