#version 460
#extension GL_GOOGLE_include_directive : require
// Lists the clusters of the mesh that are in view and not behind the host's scene, and picks the near ones
// that are worth an occlusion query.
#include "render/shaders/frame.glsl"

#define PYRAMID_ACCESS readonly
#include "render/shaders/pyramid.glsl"

#define GRID_ACCESS readonly
#define WORK_ACCESS
#include "render/shaders/grid.glsl"

#include "render/shaders/cluster.glsl"

layout(local_size_x = 64) in;
layout(binding = bind_scene_depth) uniform sampler2D scene_depth;
layout(std430, binding = bind_visible) writeonly buffer Visible {
    uint visible[];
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

const int hidden = 0;
const int shown = 1;
const int in_doubt = 2;

int verdict_on(Box box) {
    const float queried_within_m = 200.0;
    uint all_outside = ~0u;
    vec4 bounds = vec4(1e9, 1e9, -1e9, -1e9);
    float nearest_m = 1e30;
    bool corner_shows = false;
    for (int corner = 0; corner < 8; ++corner) {
        vec3 screen = corner_on_screen(box, corner);
        vec2 pixel = screen.xy / max(screen.z, 1e-4);
        all_outside &= outside_view(screen);
        bounds = vec4(min(bounds.xy, pixel), max(bounds.zw, pixel));
        nearest_m = min(nearest_m, screen.z);
        if (outside_view(screen) == 0u) {
            float scene = inverse_depth_of(texelFetch(scene_depth, ivec2(min(pixel, ScreenSize - 1.0)), 0).x);
            corner_shows = corner_shows || scene * screen.z < 1.0;
        }
    }
    if (all_outside != 0u) {
        return hidden;
    }
    // A lens at the surface learns its medium from water that the scene may hide.
    if (corner_shows || nearest_m < frame.near_m || frame.lens == lens_at_surface) {
        return shown;
    }
    return behind_scene(bounds, nearest_m) ? hidden : nearest_m < queried_within_m ? in_doubt : shown;
}

void main() {
    if (gl_GlobalInvocationID.x >= frame.cluster_count) {
        return;
    }
    Cluster cluster = clusters[gl_GlobalInvocationID.x];
    int verdict = frame.culling != 0 ? verdict_on(box_of(cluster)) : shown;
    uint query = verdict == in_doubt ? atomicAdd(counts.queries, 1u) : ~0u;
    if (query < most_queries) {
        counts.queried_clusters[query] = gl_GlobalInvocationID.x;
    } else if (verdict != hidden) {
        visible[atomicAdd(counts.cluster_instances, 1u)] = gl_GlobalInvocationID.x;
    }
}
