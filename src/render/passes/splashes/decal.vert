#version 460
#extension GL_GOOGLE_include_directive : require
// A rectangle of the grid around a splash's box. One instance a splash.
#define NO_SPARE_STORAGE_IMAGE
#include "render/passes/splashes/decals.glsl"
#include "render/passes/splashes/splash.glsl"
#include "render/shaderlib/waves.glsl"

layout(location = 0) flat out int number;
layout(location = 1) flat out vec3 middle;

// The grid is laid on still water, so a decal goes where the water that is now at its place would rest.
vec3 resting_place(vec3 place) {
    const int rounds = 3;
    vec3 rest = place;
    SeaState sea = sea_state_of(field_at(place), place.xz);
    for (int again = 0; again < rounds; ++again) {
        WaveSum waves = sum_waves(0, surface_wave_count, sea, rest.x, rest.z);
        rest.xz = place.xz - vec2(waves.x, waves.z);
    }
    return length(place) < frame.wave_reach_m ? rest : place;
}

void main() {
    number = gl_InstanceIndex;
    middle = resting_place(still_place_of(splashes[number]));
    vec3 reach = half_box_of(splashes[number]);
    vec2 size = vec2(frame.grid_size);
    vec2 low = size, high = vec2(0.0);
    for (int corner = 0; corner < 8; ++corner) {
        vec3 texel =
            decal_from_relative(middle + mix(-reach, reach, bvec3(corner & 1, corner & 2, corner & 4)));
        bool behind = texel.z < frame.near_m;
        low = min(low, behind ? vec2(0.0) : texel.xy / texel.z);
        high = max(high, behind ? size : texel.xy / texel.z);
    }
    vec2 place = clamp(mix(low, high, bvec2(square_corner(gl_VertexIndex))), vec2(0.0), size);
    gl_Position = vec4(2.0 * place / size - 1.0, 0.0, 1.0);
}
