#version 460
#extension GL_GOOGLE_include_directive : require
// The ripples as views sample them: height, slopes and foam, all 0 at the square's edge.
#include "render/passes/ripples/ripple_grid.glsl"

layout(local_size_x = group_side, local_size_y = group_side) in;
layout(rgba16f) writeonly uniform image2D ripple_image;

void main() {
    const float most_foam = 0.6;
    const vec2 foaming_slope = vec2(0.2, 0.7);
    const float steepest = 0.7;
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    vec4 here = state_at(cell);
    vec2 slope = vec2(state_at(cell + ivec2(1, 0)).x - state_at(cell - ivec2(1, 0)).x,
                      state_at(cell + ivec2(0, 1)).x - state_at(cell - ivec2(0, 1)).x) /
                 (2.0 * tick.cell_m);
    float foam = max(here.z, most_foam * ramp(foaming_slope, length(slope)));
    imageStore(ripple_image, cell,
               vec4(here.x, clamp(slope, -steepest, steepest), foam) *
                   ripple_margin(vec2(cell) / float(tick.side - 1)));
}
