// The shared wave function, leaving out the waves that are too short for the spacing of the samples.
#ifndef TARN_RENDER_WAVES_GLSL
#define TARN_RENDER_WAVES_GLSL

#include "render/shaderlib/exposure.glsl"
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

#include "world/waves/surf.glsl"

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

// `finest_cycles` is per sample: waves have faded out by there.
WaveSum add_resolved_wave(WaveSum sum, Wave wave, SeaState sea, WaveLayer layer, Footprint footprint,
                          float finest_cycles) {
    vec2 cycles = vec2(wave.cycles_x, wave.cycles_z);
    float cycles_a_sample = max(abs(dot(cycles, footprint.across)), abs(dot(cycles, footprint.down)));
    float resolved = clamp(2.0 - (2.0 / finest_cycles) * cycles_a_sample, 0.0, 1.0);
    float height = wave_height(wave, sea) * layer.weight;
    // What is resolved still changes across a sample, by a twelfth of the square of its phase's change.
    float within = pi * pi / 3.0 * cycles_a_sample * cycles_a_sample;
    sum.lost_variance += slope_variance(wave, height) * (1.0 - resolved * resolved * (1.0 - within));
    height *= resolved;
    if (height > 0.0) {
        WavePhase phase = wave_phase(wave, sea.place.lead_s, layer.x, layer.z);
        sum = add_orbit(sum, wave, height, phase.bending, turned(phase.turns));
    }
    return sum;
}

// As `sum_waves`, for the first `count` of the table. Those under `shortest_m` add only their velocity.
WaveSum sum_resolved_waves(int count, float shortest_m, SeaState sea, vec2 place, Footprint footprint,
                           float finest_cycles) {
    // Waves grow shorter along the table, and those at its end that no heading would resolve add only their
    // variance.
    vec2 u = footprint.across, v = footprint.down;
    float finest_m = abs(u.x * v.y - u.y * v.x) / (finest_cycles * max(length(u + v), length(u - v)));
    WaveSum sum = no_waves();
    count = sea.highest_m > 0.0 ? count : 1; // on sand they have no height
    while (count > 1 && table.waves[count - 1].length_m < finest_m) {
        Wave wave = table.waves[--count];
        sum.lost_variance += wave.length_m > shortest_m ? slope_variance(wave, wave_height(wave, sea)) : 0.0;
    }
    // The warp turns the current. It turns slopes too, but by less than a picture shows.
    Warp warp = warp_at(place.x, place.y);
    vec2 flow = mat2(warp.x_x, warp.z_x, warp.x_z, warp.z_z) * vec2(sea.place.flow_x, sea.place.flow_z);
    sea.place.flow_x = flow.x;
    sea.place.flow_z = flow.y;
    warp = Warp(warp.x, warp.z, 1.0, 0.0, 0.0, 1.0);
    int last_layer = sea.flowing > 0.0 ? 2 : 0;
    int number = sea.flowing < 1.0 ? 0 : 1;
    do { // a software driver runs the body of a `for` once more than it is asked to
        WaveLayer layer = layer_at(sea, warp, place.x, place.y, number);
        int index = 0;
        do {
            Wave wave = table.waves[index];
            WaveSum more = add_resolved_wave(sum, wave, sea, layer, footprint, finest_cycles);
            sum = wave.length_m > shortest_m ? more : sum;
            sum.x_t = more.x_t;
            sum.y_t = more.y_t;
            sum.z_t = more.z_t;
        } while (++index < count);
    } while (++number <= last_layer);
    return undo_warp(sum, warp, sea);
}

// Two waters that run at different speeds cannot share waves, so their seam is calm. `share` is the second's.
float seam_damping(float share, float speed_gap) {
    const float calm_share = 0.3; // on either side of its middle
    return 1.0 - min(speed_steps * abs(speed_gap), 1.0) * fade_out(0.0, calm_share, abs(share - 0.5));
}

// What its waters and its paint make of a place's waves.
struct WaveLook {
    float amplitude;
    float scale;
    float lead_s;
};

WaveLook wave_look_of(Field field) {
    const float least_scale = 0.01;
    Material still = material_at(field.waters.x);
    Material river = material_at(field.waters.y);
    Look look = mix_looks(still.look, river.look, field.river_share);
    float calm = seam_damping(field.river_share, river.look.speed - still.look.speed);
    return WaveLook(look.amplitude * calm * field.wave_gain, max(look.scale, least_scale),
                    field.river_share > 0.5 ? river.lead_s : still.lead_s);
}

// `field` is that of `place`.
SeaState sea_state_of(Field field, vec2 place) {
    Exposure exposure = exposure_at(field, place);
    bool reached = is_wet(field) || is_awash(field);
    WaveLook look = wave_look_of(field);
    return sea_state(WavePlace(reached ? field.depth_m : 0.0, exposure.fetch_m, field.flow.x, field.flow.y,
                               field.shore_m, reached ? exposure.swell_m : -1.0, exposure.crossing_m,
                               exposure.delay_s, exposure.lag.x, exposure.lag.y, look.amplitude, look.scale,
                               look.lead_s));
}

#endif
