#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
// One invocation draws one quad of a listed tile, or leaves it on a list if it is large.
#include "render/shaders/frame.glsl"

#include "render/shaders/quad_raster.glsl"

layout(local_size_x = tile_quads, local_size_y = tile_quads / 2) in;

const int most_pixels = 256;
const uint most_groups = 65535u; // the least limit that Vulkan allows

void main() {
    ivec2 place = unpack_place(work[gl_WorkGroupID.x]) * tile_quads +
                  ivec2(gl_LocalInvocationID.x, gl_GlobalInvocationID.y);
    Quad quad = load_quad(place);
    ivec4 bounds = pixel_bounds(quad);
    ivec2 size = max(bounds.zw - bounds.xy + 1, 0);
    int left = size.x * size.y;
    if (left > most_pixels) {
        uint number = atomicAdd(counts.large_quads, 1u);
        work[large_quads_start() + number] = pack_place(place);
        atomicMax(counts.large_groups_x, min(number + 1u, most_groups));
        return;
    }
    for (ivec2 pixel = bounds.xy; left > 0; --left) {
        draw_pixel(quad, pixel);
        pixel = pixel.x < bounds.z ? ivec2(pixel.x + 1, pixel.y) : ivec2(bounds.x, pixel.y + 1);
    }
}
