// Light under water: how it dims, and what the water scatters into a ray.
#ifndef TARN_RENDER_VOLUME_GLSL
#define TARN_RENDER_VOLUME_GLSL

#include "render/shaderlib/light.glsl"
#include "render/shaderlib/material.glsl"

// Towards the sun, as seen from under water.
vec3 sunken_sun() {
    vec2 across = frame.sun_direction.xz / water_index;
    return vec3(across.x, sqrt(1.0 - dot(across, across)), across.y);
}

// Near enough: it leaves out the little that is sent back.
float scattering_per_m(Material material) {
    return max(material.view_loss.g - material.light_loss.g * sunken_sun().y, 0.0) / hiding_share;
}

// Endless water's radiance just under the surface: least from below, and greatest towards the sun.
vec3 water_glow(vec3 direction, Material material) {
    const float upward_gain = 1.4;
    const float sunward_gain = 6.0;
    const float sunward_sharpness = 6.0;
    float upward = 1.0 + direction.y;
    float sunward = 0.5 + 0.5 * dot(direction, sunken_sun());
    return material.deep_reflectance * (frame.sky_irradiance.rgb + sun_on_level()) *
           (water_index * water_index) *
           (1.0 + upward_gain * upward * upward +
            sunward_gain * sun_share(1.0) * pow(sunward, sunward_sharpness));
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
