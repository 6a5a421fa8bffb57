#version 460
#extension GL_GOOGLE_include_directive : require
// How high the land and its cover stand in the cube map. A texel answers for its bearing from the image's
// middle.
#include "render/passes/reflections/land.glsl"

layout(local_size_x = group_side, local_size_y = group_side) in;
// The steepest slope up to them, and that over their distance.
layout(rgba16f) writeonly uniform image2D new_skyline;

void main() {
    const float growth = 1.3;
    vec2 way = normalize(vec2(gl_GlobalInvocationID.xy) + 0.5 - 0.5 * float(skyline_side));
    vec3 from = outskirts.cube_position.xyz;
    float end_m = land_exit(from.xz, way);
    vec2 steepest = vec2(0.0);
    for (float along_m = outskirts.land_cell_m; along_m < end_m; along_m *= growth) {
        float ground_y = land_height(from.xz + way * along_m);
        float slope =
            (ground_y + tallest_cover_m * dryness(ground_y - outskirts.land_corner.y) - from.y) / along_m;
        steepest = slope > steepest.x ? vec2(slope, slope / along_m) : steepest;
    }
    imageStore(new_skyline, ivec2(gl_GlobalInvocationID.xy), vec4(min(steepest, largest_half), 0.0, 0.0));
}
