#version 460
#extension GL_GOOGLE_include_directive : require
// Lists the clusters of the mesh that are in view and not behind the host's scene.
#include "render/shaders/frame.glsl"

#define PYRAMID_ACCESS readonly
#include "render/shaders/pyramid.glsl"

#define GRID_ACCESS readonly
#define WORK_ACCESS
#include "render/shaders/grid.glsl"

#include "world/wave_table.glsl"

layout(local_size_x = 64) in;
layout(std140, binding = bind_waves) uniform WaveBlock {
    WaveTable table;
};
layout(std430, binding = bind_clusters) readonly buffer Clusters {
    Cluster clusters[];
};
layout(std430, binding = bind_visible) writeonly buffer Visible {
    ivec2 visible[];
};

bool behind_scene(vec4 bounds, float nearest_m) {
    ivec4 pixels = ivec4(clamp(bounds + vec4(-4.0, -4.0, 4.0, 4.0), vec4(0.0), ScreenSize.xyxy - 1.0));
    int level = 0;
    while (level + 1 < pyramid_levels &&
           max(pixels.z - pixels.x, pixels.w - pixels.y) >> pyramid_shift(level) > 12) {
        ++level;
    }
    ivec4 blocks = pixels >> pyramid_shift(level);
    uint furthest = ~0u;
    for (int row = blocks.y; row <= blocks.w; ++row) {
        for (int column = blocks.x; column <= blocks.z; ++column) {
            furthest = min(furthest, pyramid[pyramid_index(level, ivec2(column, row))]);
        }
    }
    return uintBitsToFloat(furthest) * nearest_m > 1.0;
}

bool can_show(Cluster cluster) {
    vec4 places = (vec4(cluster.cells - frame.camera_cell.xyxy) - frame.camera_in_cell.xyxy) * frame.cell_m;
    vec3 low = vec3(places.x, relative_height(cluster.lowest_m), places.y);
    vec3 high = vec3(places.z, relative_height(cluster.highest_m), places.w);
    // Waves move water out of its box, and the grid's quads, long at a grazing angle, join it to water beside
    // it.
    float distance_m = length(max(max(low, -high), 0.0));
    float quad_m = distance_m < 1.5 * frame.wave_reach_m ? 1.0 + 0.25 * distance_m : 0.0;
    vec3 margin = table.bound_m + vec3(quad_m, 0.0, quad_m);
    uint all_outside = ~0u;
    vec4 bounds = vec4(1e9, 1e9, -1e9, -1e9);
    float nearest_m = 1e30;
    for (int corner = 0; corner < 8; ++corner) {
        vec3 screen =
            screen_from_relative(mix(low - margin, high + margin, bvec3(corner & 1, corner & 2, corner & 4)));
        vec2 pixel = screen.xy / max(screen.z, 1e-4);
        all_outside &= outside_view(screen);
        bounds = vec4(min(bounds.xy, pixel), max(bounds.zw, pixel));
        nearest_m = min(nearest_m, screen.z);
    }
    // A lens at the surface learns its medium from water that the scene may hide.
    return all_outside == 0u &&
           (nearest_m < frame.near_m || frame.lens == lens_at_surface || !behind_scene(bounds, nearest_m));
}

void main() {
    if (gl_GlobalInvocationID.x < frame.cluster_count) {
        Cluster cluster = clusters[gl_GlobalInvocationID.x];
        if (frame.culling == 0 || can_show(cluster)) {
            visible[atomicAdd(counts.cluster_instances, 1u)] =
                ivec2(cluster.first_vertex, cluster.vertex_count);
        }
    }
}
