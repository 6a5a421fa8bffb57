#version 460
// Exposed light to sRGB. Alpha is 0 off the water, and on it is in proportion to 1 / distance.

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

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 light = clamp(texelFetch(colors, pixel, 0).rgb, 1e-6, 6e4); // pow is undefined at 0
    float depth = texelFetch(depths_with_water, pixel, 0).x;
    bool water = depth != texelFetch(depths_without_water, pixel, 0).x;
    toned = vec4(srgb_from_linear(film(light)), water ? max(1e4 * depth, 1e-4) : 0.0);
}
