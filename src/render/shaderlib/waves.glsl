// The shared wave function, leaving out the waves that are too short for the spacing of the samples.
#ifndef TARN_RENDER_WAVES_GLSL
#define TARN_RENDER_WAVES_GLSL

#include "render/shaderlib/field.glsl"
#include "render/shaderlib/material.glsl"

#define real float

float nearest_whole(float value) {
    return roundEven(value);
}
bool any_above_zero(float value) {
    return value > 0.0;
}
float share_resolved(Wave wave) { // `sum_waves` leaves none out
    return 1.0;
}

#include "world/waves/waves.glsl"

// Metres on the water from one sample to the next.
struct Footprint {
    vec2 across;
    vec2 down;
};

// From where the neighbouring rays are when `ray` meets the water, taking the water as level.
Footprint footprint_of(vec3 ray, vec3 across, vec3 down, float least_pitch) {
    float fall = max(abs(ray.y), least_pitch) * (ray.y < 0.0 ? -1.0 : 1.0);
    return Footprint(across.xz - ray.xz * (across.y / fall), down.xz - ray.xz * (down.y / fall));
}

// Three more samples that share all of each wave but its phase. Places and slopes are in the warped plane.
struct Nearby {
    vec3 x; // from the sample that leads
    vec3 z;
    vec3 slope_x; // what that adds to its slopes
    vec3 slope_z;
    float variance; // of the slopes within one sample
};

Nearby nearby_at(vec3 x, vec3 z) {
    return Nearby(x, z, vec3(0.0), vec3(0.0), 0.0);
}

// `finest_cycles` is per sample: waves have faded out by there.
WaveSum add_resolved_wave(WaveSum sum, Wave wave, SeaState sea, WaveLayer layer, Footprint footprint,
                          float finest_cycles, inout Nearby nearby) {
    vec2 cycles = vec2(wave.cycles_x, wave.cycles_z);
    float cycles_a_sample = max(abs(dot(cycles, footprint.across)), abs(dot(cycles, footprint.down)));
    float resolved = clamp(2.0 - 2.0 * cycles_a_sample / finest_cycles, 0.0, 1.0);
    float height = wave_height(wave, sea) * layer.weight;
    sum.lost_variance += slope_variance(wave, height) * (1.0 - resolved * resolved);
    height *= resolved;
    if (height > 0.0) {
        WavePhase phase = wave_phase(wave, sea.place.lead_s, layer.x, layer.z);
        Planar angle = turned(phase.turns);
        Planar gradient = phase_gradient(wave, phase.bending);
        vec3 there = phase.turns + (gradient.x * nearby.x + gradient.z * nearby.z) * (0.5 / pi);
        vec3 change = height * (angle.z - vec3(turned(there.x).z, turned(there.y).z, turned(there.z).z));
        nearby.slope_x += gradient.x * change;
        nearby.slope_z += gradient.z * change;
        // A twelfth of the square of its change across the sample, as a mean over its phase.
        float across = height * (2.0 * pi / wave.length_m) * cycles_a_sample;
        nearby.variance += pi * pi / 6.0 * across * across;
        sum = add_orbit(sum, wave, height, phase.bending, angle);
    }
    return sum;
}

// As `sum_waves`. Waves grow shorter along the table, and those at its end that no heading would resolve add
// only their variance.
WaveSum sum_resolved_waves(int first, int end, SeaState sea, vec2 place, Footprint footprint,
                           float finest_cycles, inout Nearby nearby) {
    vec2 u = footprint.across, v = footprint.down;
    float shortest_m = abs(u.x * v.y - u.y * v.x) / (finest_cycles * max(length(u + v), length(u - v)));
    WaveSum sum = no_waves();
    while (end > first && table.waves[end - 1].length_m < shortest_m) {
        Wave wave = table.waves[--end];
        sum.lost_variance += slope_variance(wave, wave_height(wave, sea));
    }
    Warp warp = warp_at(place.x, place.y);
    int layers = sea.flowing > 0.0 ? 3 : 1;
    int number = 0;
    do { // a software driver runs the body of a `for` once more than it is asked to
        WaveLayer layer = layer_at(sea, warp, place.x, place.y, number);
        if (layer.weight > 0.0) {
            for (int index = first; index < end; ++index) {
                sum =
                    add_resolved_wave(sum, table.waves[index], sea, layer, footprint, finest_cycles, nearby);
            }
        }
    } while (++number < layers);
    return undo_warp(sum, warp, sea);
}

SeaState sea_state_of(Field field) {
    const float least_scale = 0.01;
    Material still = material_at(field.waters.x);
    Material river = material_at(field.waters.y);
    Look look = mix_looks(still.look, river.look, field.river_share);
    float calm = seam_damping(field.river_share, river.look.speed - still.look.speed);
    return sea_state(WavePlace(field.shore_m > 0.0 ? max(field.depth_m, 0.0) : 0.0, field.fetch_m,
                               field.flow.x, field.flow.y, field.shore_m, field.offshore.x, field.offshore.y,
                               look.amplitude * calm, max(look.scale, least_scale),
                               field.river_share > 0.5 ? river.lead_s : still.lead_s));
}

#endif
