// The End portal: layers of specks that drift, fixed to the screen, so that the surface seems to have no
// depth. Define TARN_GLOBALS_BINDING before including this.
#ifndef TARN_PORTAL_GLSL
#define TARN_PORTAL_GLSL

#include "tarn/globals.glsl"

const int tarn_portal_layers = 15;
const int tarn_gateway_layers = 16;

// From Minecraft 1.21.11's data.
const vec3 tarn_portal_tints[16] = vec3[](
    vec3(0.022087, 0.098399, 0.110818), vec3(0.011892, 0.095924, 0.089485),
    vec3(0.027636, 0.101689, 0.100326), vec3(0.046564, 0.109883, 0.114838),
    vec3(0.064901, 0.117696, 0.097189), vec3(0.063761, 0.086895, 0.123646), vec3(0.084817, 0.111994, 0.16638),
    vec3(0.097489, 0.15412, 0.091064), vec3(0.106152, 0.131144, 0.195191), vec3(0.097721, 0.110188, 0.187229),
    vec3(0.133516, 0.138278, 0.148582), vec3(0.070006, 0.243332, 0.235792),
    vec3(0.196766, 0.142899, 0.214696), vec3(0.047281, 0.315338, 0.32197), vec3(0.204675, 0.39001, 0.302066),
    vec3(0.080955, 0.314821, 0.661491));

// Layers count from 1. `screen` is NDC / 2 + 1 / 2.
vec2 tarn_portal_uv(vec2 screen, int layer) {
    // Whole turns come off in integers: a device's sine is useless at two million degrees.
    float angle = radians(float(2 * (4321 * layer + 9) * layer % 360));
    vec2 turned = cos(angle) * screen + sin(angle) * vec2(-screen.y, screen.x);
    float n = float(layer);
    return 0.5 * ((9.0 - 0.5 * n) * turned + vec2(17.0 / n, (3.0 + n) * GameTime)) + 0.25;
}

// The colour before fog, at the interpolated clip position `clip`. `specks` must repeat.
vec3 tarn_portal(sampler2D backdrop, sampler2D specks, vec4 clip, int layers) {
    vec2 screen = 0.5 * clip.xy / clip.w + 0.5;
    vec3 color = texture(backdrop, screen).rgb * tarn_portal_tints[0];
    for (int layer = 1; layer <= min(layers, tarn_gateway_layers); ++layer) {
        color += texture(specks, tarn_portal_uv(screen, layer)).rgb * tarn_portal_tints[layer - 1];
    }
    return color;
}

#endif
