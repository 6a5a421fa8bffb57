#version 460
#extension GL_GOOGLE_include_directive : require
// The ripples' square for the CPU, laid out as RippleTexel.
#include "render/passes/ripples/ripple_grid.glsl"
#include "render/passes/ripples/stirred.glsl"
#include "render/passes/splashes/splash.glsl"
#include "render/shaderlib/rapids.glsl"

layout(local_size_x = group_side, local_size_y = group_side) in;
layout(std430) writeonly buffer RippleTexels {
    vec4 texels[];
};

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    vec2 place = cell_place(cell);
    Field field = field_at(vec3(place.x, 0.0, place.y));
    vec4 here = state_at(cell) * ripple_margin(vec2(cell) / float(tick.side - 1));
    vec2 splash = vec2(0.0);
    for (int index = 0; index < frame.splash_count; ++index) {
        splash = max(splash, splash_at(splashes[index],
                                       vec3(place.x, field.level, place.y) - still_place_of(splashes[index]))
                                 .xw);
    }
    SeaState sea = sea_state_of(field, place);
    WaveSum waves = meet_the_bed(sum_waves(0, tick.read_waves * surface_wave_count, sea, place.x, place.y),
                                 surf_at(sea, place.x, place.y, 0.0), sea);
    vec2 moved = place + vec2(waves.x, waves.z); // rapids stand where the water has moved to
    waves.y += rapids_at(field_at(vec3(moved.x, 0.0, moved.y)), 0.0).height_m;
    int first = 2 * (cell.y * tick.side + cell.x);
    texels[first] = vec4(held_above_bed(here.x + splash.x, field.depth_m), max(here.z, splash.y), field.flow);
    texels[first + 1] = vec4(float(tick.read_waves) * vec3(waves.x, waves.y, waves.z), field.level);
}
