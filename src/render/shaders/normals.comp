#version 460
#extension GL_GOOGLE_include_directive : require
// Settles which pixels show water, and gives each its position, slope and water types.
#include "render/shaders/frame.glsl"

#include "render/shaders/field.glsl"

#include "render/shaders/gpu_waves.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = bind_hits, rg32ui) readonly uniform uimage2D hits;
layout(std430, binding = bind_atomic_hits) readonly buffer AtomicHits {
    uvec2 atomic_hits[];
};
layout(binding = bind_scene_depth) uniform sampler2D scene_depth;
layout(binding = bind_surface, rgba32f) writeonly uniform image2D surface; // relative position, still depth
layout(binding = bind_slopes, rgba16f) writeonly uniform image2D slopes;   // x, z, unresolved variance, 1
layout(binding = bind_mixture,
       rgba8) writeonly uniform image2D mixture; // two water types, the second's share

float lattice(ivec2 point) {
    uvec2 bits = uvec2(point) * uvec2(0x9E3779B1u, 0x85EBCA77u);
    uint mixed = (bits.x ^ (bits.y >> 3) ^ (bits.y << 9)) * 0xC2B2AE3Du;
    return float((mixed ^ (mixed >> 15)) * 0x27D4EB2Fu >> 8) / 16777216.0;
}

// From 0 to 1, with `count` features in each wave_period_m.
float periodic_noise(vec2 place, int count) {
    vec2 cells = place * (float(count) / wave_period_m);
    ivec2 low = ivec2(floor(cells)) & (count - 1);
    ivec2 high = (low + 1) & (count - 1);
    vec2 t = smoothstep(0.0, 1.0, fract(cells));
    return mix(mix(lattice(low), lattice(ivec2(high.x, low.y)), t.x),
               mix(lattice(ivec2(low.x, high.y)), lattice(high), t.x), t.y);
}

// Ripples come and go with the gusts. A light wind leaves glassy patches between them.
float gustiness(vec2 place) {
    place += frame.gust_offset_m;
    float gust = 0.55 * periodic_noise(place, 32) +
                 0.3 * periodic_noise(place + place.yx * vec2(1.0, -1.0), 64) +
                 0.15 * periodic_noise(place, 512);
    float breeze = smoothstep(0.0, 7.0, table.wind_mps);
    return mix(0.1 + 0.6 * breeze, 0.4 + 0.8 * breeze, smoothstep(0.45, 0.7, gust + 0.2 * breeze));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, ivec2(ScreenSize)))) {
        return;
    }
    uvec2 hit = imageLoad(hits, pixel).xy;
    if (frame.has_atomic_hits != 0) {
        uvec2 other = atomic_hits[pixel.y * int(ScreenSize.x) + pixel.x];
        hit = other.y > hit.y ? other : hit;
    }
    float inverse_depth = uintBitsToFloat(hit.y);
    vec4 found = vec4(0.0, 0.0, 0.0, no_water);
    vec4 slope = vec4(0.0);
    if (inverse_depth > inverse_depth_of(texelFetch(scene_depth, pixel, 0).x)) {
        vec2 centre = vec2(pixel) + 0.5;
        vec3 ray = pixel_ray(centre);
        float distance = 1.0 / inverse_depth;
        vec3 position = ray * distance;
        vec2 rest = position.xz - unpackHalf2x16(hit.x);
        Field field = field_at(rest);
        // Where the grid steps from one body down to another, it spans a gap that holds no water.
        bool on_level =
            abs(position.y - field.level) < table.bound_m + 0.25 * field.texel_m + 0.002 * distance;
        if (on_level && field.shore_m > -1.5 * field.texel_m) {
            found = vec4(position, field.shore_m > 0.0 ? field.depth_m : min(field.depth_m, 0.0));
            set_sample_steps(ray, pixel_ray(centre + vec2(1.0, 0.0)) - ray,
                             pixel_ray(centre + vec2(0.0, 1.0)) - ray, distance,
                             max(length(field.level_slope), 0.02));
            SeaState sea = sea_state_of(field);
            WaveSum waves = sum_waves(0, surface_wave_count, sea, rest.x, rest.y);
            sea.steepness *= mix(gustiness(rest), 0.6, sea.flowing);
            WaveSum ripples = sum_waves(surface_wave_count, wave_count, sea, rest.x, rest.y);
            Planar tilt = undo_stretch(waves, waves.y_x + ripples.y_x, waves.y_z + ripples.y_z);
            slope = vec4(field.level_slope + vec2(tilt.x, tilt.z),
                         waves.lost_variance + ripples.lost_variance, 1.0);
            imageStore(mixture, pixel, vec4(field.waters / 255.0, field.river_share, 0.0));
        }
    }
    imageStore(surface, pixel, found);
    imageStore(slopes, pixel, slope);
}
