#version 460
#extension GL_GOOGLE_include_directive : require
// Unpacks the surface for ViewFrame::surface_positions.
#include "render/passes/normals/facet.glsl"

layout(local_size_x = group_side, local_size_y = group_side) in;
layout(rgba32f) writeonly uniform image2D positions;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, ivec2(ScreenSize)))) {
        Facet facet = facet_of(pixel, surface_anywhere(pixel));
        imageStore(positions, pixel,
                   facet.water ? vec4(facet.position, facet.still_depth_m) : vec4(0.0, 0.0, 0.0, -1e9));
    }
}
