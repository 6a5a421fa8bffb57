#version 460
#extension GL_GOOGLE_include_directive : require
// The ripples' square for the CPU, laid out as RippleTexel.
#include "render/shaders/frame.glsl"

#include "render/shaders/field.glsl"
#include "render/shaders/gpu_waves.glsl"
#include "render/shaders/ripple_grid.glsl"
#include "render/shaders/stir.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = bind_readback) writeonly buffer RippleSquare {
    vec4 readback[];
};

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    vec2 place = cell_place(cell);
    Field field = field_at(vec3(place.x, 0.0, place.y));
    vec4 here = state_at(cell) * ripple_margin(vec2(cell) / float(tick.side - 1));
    vec4 splash = splashes_at(vec3(place.x, field.level, place.y));
    sample_step_u = sample_step_v = vec2(0.0);
    SeaState sea = sea_state_of(field);
    WaveSum waves = meet_the_bed(sum_waves(0, tick.read_waves * surface_wave_count, sea, place.x, place.y),
                                 surf_at(sea, place.x, place.y), sea);
    int first = 2 * (cell.y * tick.side + cell.x);
    readback[first] =
        vec4(held_above_bed(here.x + splash.x, field.depth_m), max(here.z, splash.w), field.flow);
    readback[first + 1] = vec4(float(tick.read_waves) * vec3(waves.x, waves.y, waves.z), field.level);
}
