#version 460
#extension GL_GOOGLE_include_directive : require
// The drops that a splash throws from its crown, each stretched along its path. One instance a splash.
#include "render/passes/splashes/splash.glsl"
#include "render/shaderlib/camera.glsl"
#include "render/shaderlib/noise.glsl"

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 detail; // across, along, opacity

void main() {
    SplashRecord splash = splashes[gl_InstanceIndex];
    ivec2 seed = ivec2(gl_VertexIndex / 6, splash.seed);
    vec4 chance = vec4(lattice(seed), lattice(seed + ivec2(999, 0)), lattice(seed + ivec2(1998, 0)),
                       lattice(seed + ivec2(2997, 0)));
    detail.xy = 2.0 * vec2(square_corner(gl_VertexIndex)) - 1.0;

    // The highest drop is back in the water as the splash ends.
    float rise_mps = 0.5 * gravity * splash.life_s * mix(0.25, 1.0, chance.y * chance.y);
    vec3 outward = vec3(cos(2.0 * pi * chance.x), 0.0, sin(2.0 * pi * chance.x));
    vec3 thrown = outward * (rise_mps * (0.1 + 0.5 * chance.z * chance.z)) + vec3(0.0, rise_mps, 0.0);
    vec3 fallen = vec3(0.0, gravity * splash.age_s, 0.0);
    vec3 middle = splash.place.xyz + outward * (splash.place.w * (0.5 + 0.5 * chance.z)) +
                  (thrown - 0.5 * fallen) * splash.age_s;

    // A drop under a pixel wide grows, and fades to match.
    float size_m = sqrt(splash.place.w) * mix(0.012, 0.11, pow(chance.w, 4.0)) * mix(1.3, 0.6, chance.y);
    float shown_m = max(size_m, 0.8 * pixel_span(max(-view_from_relative(middle).z, 0.0)));
    vec2 streak = 0.012 * view_from_relative(thrown - fallen).xy + vec2(0.0, 1e-5);
    vec2 along = normalize(streak);
    position =
        middle +
        relative_from_view(
            vec3(detail.x * shown_m * vec2(-along.y, along.x) + detail.y * (shown_m * along + streak), 0.0));
    detail.z = size_m / shown_m * step(splash.place.y, middle.y) * smoothstep(0.0, 0.04, splash.age_s);
    gl_Position = clip_from_screen(screen_from_relative(position), ScreenSize);
}
