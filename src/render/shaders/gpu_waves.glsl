// The shared wave function, leaving out the waves that are too short for the spacing of the samples.
#include "render/shaders/material.glsl"
#include "world/waves/wave_table.glsl"

layout(std140, binding = bind_waves) uniform WaveBlock {
    WaveTable table;
};

#define real float

vec2 sample_step_u; // metres on the water from one sample to the next, across and down
vec2 sample_step_v;

float finest_cycles = 0.55; // per sample: waves have faded out by here

float cycles_a_sample; // of the wave that `share_resolved` was last asked about

float nearest_whole(float value) {
    return roundEven(value);
}
bool any_above_zero(float value) {
    return value > 0.0;
}

float share_resolved(Wave wave) {
    vec2 cycles = vec2(wave.cycles_x, wave.cycles_z);
    cycles_a_sample = max(abs(dot(cycles, sample_step_u)), abs(dot(cycles, sample_step_v)));
    return clamp(2.0 - 2.0 * cycles_a_sample / finest_cycles, 0.0, 1.0);
}

#include "world/waves/waves.glsl"

// As `sum_waves`. Waves grow shorter along the table, and those at its end that no heading would resolve add
// only their variance.
WaveSum sum_resolved_waves(int first, int end, SeaState sea, vec2 place) {
    vec2 u = sample_step_u, v = sample_step_v;
    float shortest_m = abs(u.x * v.y - u.y * v.x) / (finest_cycles * max(length(u + v), length(u - v)));
    float unresolved = 0.0;
    while (end > first && table.waves[end - 1].length_m < shortest_m) {
        Wave wave = table.waves[--end];
        unresolved += slope_variance(wave, wave_height(wave, sea));
    }
    WaveSum sum = sum_waves(first, end, sea, place.x, place.y);
    sum.lost_variance += unresolved;
    return sum;
}

SeaState sea_state_of(Field field) {
    Material still = material_at(field.waters.x);
    Material river = material_at(field.waters.y);
    vec2 size = mix(still.waves.xy, river.waves.xy, field.river_share);
    float calm = seam_damping(field.river_share, river.waves.z - still.waves.z);
    return sea_state(WavePlace(field.shore_m > 0.0 ? max(field.depth_m, 0.0) : 0.0, field.fetch_m,
                               field.flow.x, field.flow.y, field.shore_m, field.offshore.x, field.offshore.y,
                               size.x * calm, max(size.y, 0.01),
                               field.river_share > 0.5 ? river.cover.z : still.cover.z));
}

// Sets the steps from where the neighbouring rays are when `ray` meets the water, taking the water as level.
void set_sample_steps(vec3 ray, vec3 across, vec3 down, float least_pitch) {
    float fall = max(abs(ray.y), least_pitch) * (ray.y < 0.0 ? -1.0 : 1.0);
    sample_step_u = across.xz - ray.xz * (across.y / fall);
    sample_step_v = down.xz - ray.xz * (down.y / fall);
}
