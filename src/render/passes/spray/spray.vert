#version 460
#extension GL_GOOGLE_include_directive : require
// The drops that a splash throws from its crown, each stretched along its path. One instance a splash.
#include "render/passes/splashes/splash.glsl"
#include "render/shaderlib/camera.glsl"
#include "render/shaderlib/noise.glsl"

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 detail; // across, along, opacity

void main() {
    const vec2 rise_shares = vec2(0.25, 1.0);
    const float least_outward = 0.1; // of its rise
    const float extra_outward = 0.5;
    const vec2 start_radii_by_chance = vec2(0.5, 0.5);
    SplashRecord splash = splashes[gl_InstanceIndex];
    ivec2 seed = ivec2(gl_VertexIndex / 6, splash.seed);
    vec4 chance = vec4(lattice(seed), lattice(seed + ivec2(999, 0)), lattice(seed + ivec2(1998, 0)),
                       lattice(seed + ivec2(2997, 0)));
    detail.xy = 2.0 * vec2(square_corner(gl_VertexIndex)) - 1.0;

    // The highest drop is back in the water as the splash ends.
    float rise_mps = 0.5 * gravity * splash.life_s * between(rise_shares, chance.y * chance.y);
    vec3 outward = vec3(cos(2.0 * pi * chance.x), 0.0, sin(2.0 * pi * chance.x));
    vec3 thrown = outward * (rise_mps * (least_outward + extra_outward * chance.z * chance.z)) +
                  vec3(0.0, rise_mps, 0.0);
    vec3 fallen = vec3(0.0, gravity * splash.age_s, 0.0);
    vec3 middle = splash.place.xyz + outward * (splash.place.w * on_line(start_radii_by_chance, chance.z)) +
                  (thrown - 0.5 * fallen) * splash.age_s;

    const vec2 sizes_m = vec2(0.012, 0.11); // in a splash of 1 m
    const float rarity_of_large = 4.0;
    const vec2 low_and_high_scale = vec2(1.3, 0.6);
    // A drop under a pixel wide grows, and fades to match.
    float size_m = sqrt(splash.place.w) * between(sizes_m, pow(chance.w, rarity_of_large)) *
                   between(low_and_high_scale, chance.y);
    const float least_pixels = 0.8;
    float shown_m = max(size_m, least_pixels * pixel_span(max(-view_from_relative(middle).z, 0.0)));
    const float exposure_s = 0.012;
    vec2 streak = exposure_s * view_from_relative(thrown - fallen).xy + vec2(0.0, 1e-5);
    vec2 along = normalize(streak);
    position =
        middle +
        relative_from_view(
            vec3(detail.x * shown_m * vec2(-along.y, along.x) + detail.y * (shown_m * along + streak), 0.0));
    const vec2 appearing_s = vec2(0.0, 0.04);
    detail.z = size_m / shown_m * step(splash.place.y, middle.y) * ramp(appearing_s, splash.age_s);
    gl_Position = clip_from_screen(screen_from_relative(position), ScreenSize);
}
