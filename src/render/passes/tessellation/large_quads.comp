#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
// The groups along y share the rows of one large quad.
#include "render/passes/tessellation/quad_raster.glsl"

layout(local_size_x = 16, local_size_y = 4) in;

void main() {
    ivec2 stride = ivec2(gl_WorkGroupSize.x, gl_WorkGroupSize.y * gl_NumWorkGroups.y);
    Target target = load_target();
    for (uint number = gl_WorkGroupID.x; number < large_quad_count; number += gl_NumWorkGroups.x) {
        Quad quad = load_quad(unpack_place(large_quads[number]));
        ivec4 bounds = pixel_bounds(quad);
        for (int y = bounds.y + int(gl_GlobalInvocationID.y); y <= bounds.w; y += stride.y) {
            for (int x = bounds.x + int(gl_LocalInvocationID.x); x <= bounds.z; x += stride.x) {
                draw_pixel(target, quad, ivec2(x, y));
            }
        }
    }
}
