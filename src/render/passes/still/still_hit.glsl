// Where a fragment's ray meets its triangle's plane, as a multiple of the ray. Discards a miss.
#ifndef TARN_RENDER_STILL_HIT_GLSL
#define TARN_RENDER_STILL_HIT_GLSL

#include "render/passes/still/still_shared.glsl"
#include "render/shaderlib/field.glsl"

layout(location = 0) flat in vec3 plane;

float still_hit(vec3 origin, vec3 ray) {
    float distance = plane_distance(plane, origin, ray);
    vec2 place = origin.xz + ray.xz * distance;
    bool over_land =
        all(greaterThan(place, frame.terrain_bounds.xy)) && all(lessThan(place, frame.terrain_bounds.zw));
    if (distance < frame.near_m || (given.instances == open_sea_strips && over_land)) {
        discard;
    }
    // A pool's mesh overhangs its shore, and would hide the water under it there.
    if (has(with_pools) && frame.has_pools != 0) {
        Field pool = field_in_layer(place, 1);
        float y = origin.y + ray.y * distance;
        if (pool.shore_m <= 0.0 && abs(field_in_layer(place, 0).level - y) >
                                       level_leeway_texels * pool.texel_m + level_leeway_per_m * distance) {
            discard;
        }
    }
    return distance;
}

#endif
