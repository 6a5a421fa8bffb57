#version 460
#extension GL_GOOGLE_include_directive : require
// One invocation for each tile: a light counts if its sphere meets the cone around the tile's rays.
#define MASK_ACCESS
#include "render/passes/lights/lights.glsl"
#include "render/shaderlib/camera.glsl"

layout(local_size_x = group_side, local_size_y = group_side) in;

void main() {
    const float half_diagonal = 0.75; // of a tile's side, with a margin
    ivec2 tile = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(tile, light_tiles()))) {
        return;
    }
    vec2 middle = (vec2(tile) + 0.5) * float(light_tile_pixels);
    vec3 axis = normalize(pixel_ray(middle));
    for (int word = 0; word < light_mask_words; ++word) {
        uint mask = 0u;
        for (int light = lights_a_word * word;
             light < min(lights_a_word * word + lights_a_word, frame.light_count); ++light) {
            vec4 sphere = lights[light].position;
            vec3 offset = sphere.xyz - pixel_origin(middle);
            float along = max(dot(offset, axis), 0.0);
            float half_diagonal_m = half_diagonal * float(light_tile_pixels) * pixel_span(along + sphere.w);
            mask |= distance(offset, axis * along) < sphere.w + half_diagonal_m
                        ? 1u << (light & (lights_a_word - 1))
                        : 0u;
        }
        light_masks[light_mask_start(tile) + word] = mask;
    }
}
