// The shared wave function, leaving out the waves that are too short for the spacing of the samples.
#include "world/wave_table.glsl"

layout(std140, binding = bind_waves) uniform WaveBlock {
    WaveTable table;
};

#define real float

vec2 sample_step_u; // metres on the water from one sample to the next, across and down
vec2 sample_step_v;

float sin_turns(float turns) {
    return sin(2.0 * pi * fract(turns));
}
float cos_turns(float turns) {
    return cos(2.0 * pi * fract(turns));
}
bool any_above_zero(float value) {
    return value > 0.0;
}

float share_resolved(Wave wave) {
    vec2 cycles = vec2(wave.cycles_x, wave.cycles_z);
    float per_sample = max(abs(dot(cycles, sample_step_u)), abs(dot(cycles, sample_step_v)));
    return clamp(2.2 - 4.0 * per_sample, 0.0, 1.0);
}

#include "world/waves.glsl"

SeaState sea_state_of(Field field) {
    return sea_state(field.shore_m > 0.0 ? field.depth_m : 0.0, field.fetch_m, field.flow.x, field.flow.y);
}

// Sets the steps for rays that differ by `across` and `down`, meeting level water at `distance` times `ray`.
void set_sample_steps(vec3 ray, vec3 across, vec3 down, float distance, float least_pitch) {
    float fall = max(abs(ray.y), least_pitch) * (ray.y < 0.0 ? -1.0 : 1.0);
    sample_step_u = distance * (across.xz - ray.xz * (across.y / fall));
    sample_step_v = distance * (down.xz - ray.xz * (down.y / fall));
}
