// Light under water: how it dims, what the water scatters into a ray, and the patterns that waves focus.
#ifndef TARN_RENDER_VOLUME_GLSL
#define TARN_RENDER_VOLUME_GLSL

#include "render/shaderlib/light.glsl"
#include "render/shaderlib/material.glsl"
#include "render/shaderlib/noise.glsl"

uniform texture2D caustics_texture;

// Towards the sun, as seen from under water.
vec3 sunken_sun() {
    vec2 across = frame.sun_direction.xz / water_index;
    return vec3(across.x, sqrt(1.0 - dot(across, across)), across.y);
}

// The sun's brightness under waves, with a mean of 1. Two patterns drift through each other.
float caustics(vec3 position, float depth_m, float blur_m) {
    const float size_m = 4.0;
    vec3 sun = sunken_sun();
    vec2 entry = position.xz + sun.xz * (depth_m / sun.y) + frame.camera_place_m;
    float turns = looped_time() / 32.0;
    // Longer waves squeeze and stretch the patterns, and decide which of them is in focus.
    vec2 swell =
        vec2(ground_noise(entry + 16.0 * turns, 2.0), ground_noise(askew(entry) - 32.0 * turns, 8.0));
    vec2 uv = (entry + vec2(0.55, 1.0) * swell) / size_m;
    // The sun's disc blurs them by 7 mm for each metre of depth.
    float level =
        log2(max(1.5 * blur_m, 0.005 * depth_m + 1e-4) * float(textureSize(caustics_texture, 0).x) / size_m);
    vec2 wobble = 0.012 * sin(2.0 * pi * (3.0 * uv.yx + 12.0 * turns));
    float broad =
        textureLod(repeating(caustics_texture), uv + wobble + vec2(2.0, 1.0) * turns, level + swell.y).r;
    float fine = textureLod(repeating(caustics_texture),
                            vec2(uv.x + uv.y, uv.x - uv.y) - wobble - vec2(1.0, -1.0) * turns, level + 0.5)
                     .r;
    return mix(1.0, 8.0 * broad, 0.15 + 0.45 * swell.x) * mix(1.0, 8.0 * fine, 0.5 - 0.35 * swell.y);
}

// How waves gather and spread the light that reaches a submerged point, with a mean of 1.
vec3 focused_light(vec3 position, float depth_m, Material material, float rippled, float blur_m) {
    if (has(with_low_quality)) {
        return vec3(1.0);
    }
    float focus = rippled * smoothstep(0.0, 0.7, depth_m) *
                  exp(-depth_m * max(material.view_loss.g - material.light_loss.g, 0.0));
    return 1.0 + sun_share(sunlit_share(position)) * focus * (caustics(position, depth_m, blur_m) - 1.0);
}

// Endless water's radiance just under the surface: least from below, and greatest towards the sun.
vec3 water_glow(vec3 direction, Material material) {
    float upward = 1.0 + direction.y;
    float sunward = 0.5 + 0.5 * dot(direction, sunken_sun());
    return material.deep_radiance.rgb * (water_index * water_index) *
           (1.0 + 1.4 * upward * upward + 6.0 * sun_share(1.0) * pow(sunward, 6.0));
}

// What the water adds to a ray of `length_m` from a point `depth_m` down.
vec3 scattered_along(float depth_m, vec3 direction, float length_m, Material material) {
    vec3 loss = material.view_loss.rgb - material.light_loss.rgb * direction.y;
    loss = mix(loss, vec3(1e-4), lessThan(abs(loss), vec3(1e-4)));
    vec3 start = -depth_m * material.light_loss.rgb;
    return water_glow(direction, material) * material.view_loss.rgb *
           (exp(start) - exp(min(start - loss * length_m, 0.0))) / loss;
}

#endif
