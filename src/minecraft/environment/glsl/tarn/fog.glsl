// The Fog block. Define TARN_FOG_BINDING before including this.
#ifndef TARN_FOG_GLSL
#define TARN_FOG_GLSL

#include "tarn/block_members.h"

// clang-format off
layout(std140, binding = TARN_FOG_BINDING) uniform Fog { TARN_FOG_MEMBERS(TARN_GLSL_MEMBER) };
// clang-format on

float tarn_fog_ramp(float distance_m, float start, float end) {
    return distance_m <= start ? 0.0 : distance_m >= end ? 1.0 : (distance_m - start) / (end - start);
}

// The spherical (x) and cylindrical (y) distance of a point at `position` from the camera, along the
// world's axes. The game takes these at each vertex and interpolates them.
vec2 tarn_fog_distances(vec3 position) {
    return vec2(length(position), max(length(position.xz), abs(position.y)));
}

// How deep in fog a point lies, 0 to 1, before FogColor.a scales it.
float tarn_fog_value(vec2 distances) {
    return max(tarn_fog_ramp(distances.x, FogEnvironmentalStart, FogEnvironmentalEnd),
               tarn_fog_ramp(distances.y, FogRenderDistanceStart, FogRenderDistanceEnd));
}

// The share of FogColor.rgb in a point at `position` from the camera, along the world's axes.
float tarn_fog_share(vec3 position) {
    return FogColor.a * tarn_fog_value(tarn_fog_distances(position));
}

vec4 tarn_apply_fog(vec4 color, vec2 distances) {
    return vec4(mix(color.rgb, FogColor.rgb, FogColor.a * tarn_fog_value(distances)), color.a);
}

// The sky is all fog from FogSkyEnd on.
vec4 tarn_apply_sky_fog(vec4 color, float distance_m) {
    return vec4(mix(color.rgb, FogColor.rgb, FogColor.a * tarn_fog_ramp(distance_m, 0.0, FogSkyEnd)),
                color.a);
}

// Clouds keep their colour and fade out.
vec4 tarn_apply_cloud_fog(vec4 color, float distance_m) {
    return vec4(color.rgb, color.a * (1.0 - tarn_fog_ramp(distance_m, 0.0, FogCloudsEnd)));
}

#endif
