#version 460
#extension GL_GOOGLE_include_directive : require
// Lays each vertex of the grid on its plane, and moves it by the waves.
#define GRID_ACCESS
#include "render/passes/displacement/grid.glsl"
#include "render/passes/ripples/stirred.glsl"
#include "render/shaderlib/rapids.glsl"

layout(local_size_x = group_side, local_size_y = group_side) in;
uniform texture2D planes;

const float finest_cycles = 0.55; // of a wave, from one vertex to the next

// A vertex just off the water borrows a neighbour's plane, so that the grid reaches past every edge.
vec4 plane_near(ivec2 vertex) {
    vec4 plane = load(planes, vertex);
    for (int row = -1; row <= 1 && plane.w == 0.0; ++row) {
        for (int column = -1; column <= 1 && plane.w == 0.0; ++column) {
            plane = load(planes, clamp(vertex + ivec2(column, row), ivec2(0), frame.grid_size - 1));
        }
    }
    return plane;
}

void main() {
    uint entry = min(list_entry, wet_block_count - 1u);
    ivec2 vertex =
        block_side * unpack_place(blocks[wet_blocks_start() + entry]) + ivec2(gl_LocalInvocationID.xy);
    if (entry != list_entry || any(greaterThanEqual(vertex, frame.grid_size))) {
        return;
    }
    vec4 plane = plane_near(vertex);
    if (plane.w == 0.0) {
        grid[grid_index(vertex)] = uvec4(no_vertex);
        return;
    }
    vec3 origin = frame.projector_position.xyz;
    vec3 ray = projector_ray(vec2(vertex));
    // A ray that passes over its plane's horizon is brought down well beyond where its neighbour landed.
    float distance = plane_distance(plane.xyz, origin, ray);
    const float past_neighbour = 4.0; // times its distance
    const float past_reach = 2.0;
    float furthest = max(past_neighbour * plane.w, past_reach * frame.wave_reach_m);
    distance = distance > 0.0 ? min(distance, furthest) : furthest;
    vec3 position = origin + ray * distance;
    position.y = dot(plane.xy, position.xz) + plane.z;

    vec2 moved = vec2(0.0);
    const vec2 calming_reach = vec2(0.7, 0.95); // shares of the waves' reach
    float strength = fade_out(calming_reach, length(position) / frame.wave_reach_m);
    if (strength > 0.0) {
        Field field = field_at(position);
        const float level_tolerance_m = 0.5;
        if ((field.shore_m > 0.0 || is_awash(field)) && abs(field.level - position.y) < level_tolerance_m) {
            Footprint footprint = footprint_of(
                ray, distance * (projector_ray(vec2(vertex) + vec2(1.0, 0.0)) - ray),
                distance * (projector_ray(vec2(vertex) + vec2(0.0, 1.0)) - ray), max(length(plane.xy), 1e-4));
            Rapids rapids = rapids_at(field, 0.0);
            vec3 shown = fade_out(fading_rapids_m, max(length(footprint.across), length(footprint.down))) *
                         vec3(rapids.slope, rapids.height_m);
            SeaState sea = sea_state_of(field, position.xz);
            Surf surf = surf_at(sea, position.x, position.z, 0.0);
            WaveSum waves = meet_the_bed(
                sum_resolved_waves(surface_wave_count, 0.0, sea, position.xz, footprint, finest_cycles), surf,
                sea);
            moved = strength * vec2(waves.x, waves.z);
            waves.y += dot(shown, vec3(moved, 1.0)); // they stand where the water has moved to
            position = vec3(position.x + moved.x, field.level, position.z + moved.y);
            position.y += strength * (waves.y + stirred_height(vertex, position.xz, field.depth_m + waves.y));
        }
    }
    grid[grid_index(vertex)] = uvec4(floatBitsToUint(screen_from_relative(position)), packHalf2x16(moved));
}
