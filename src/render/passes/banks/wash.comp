#version 460
#extension GL_GOOGLE_include_directive : require
// How high the last waves have run up the sand, and how wet they have left it. That changes slowly along a
// beach, so pixels share it.
#define NO_SPARE_STORAGE_IMAGE
#include "render/passes/banks/banks_shared.glsl"
#include "render/passes/classify/tile_tally.glsl"
#include "render/shaderlib/scene.glsl"
#include "render/shaderlib/waves.glsl"

layout(local_size_x = group_size) in;
layout(rgba16f) writeonly uniform image2DArray new_wash; // as in wet_sand.glsl
layout(std430) readonly buffer Counts {
    TileCounts tile_counts;
};

const int texels_a_side = screen_tile_pixels / wash_pixels; // of a tile

// It dries after each wave, but stays damp as far as the highest ones reach.
void store_wash(ivec2 texel, vec3 position) {
    const float drying_s = 14.0;
    const float deepest_m = 0.5; // what stands in deeper water is no beach
    const vec2 draining_slope = vec2(0.08, 0.2);
    const float least_run_m = 1.0;
    Field field = field_at(position);
    float depth_m = field.depth_m;
    field.depth_m = clamp(depth_m, -0.99 * table.most_runup_m, 0.0);
    SeaState sea = sea_state_of(field, position.xz);
    Train now = train_at(surf_crests, 1.0, sea.place, position.x, position.z);
    float highest_m = is_awash(field) && depth_m < deepest_m ? highest_runup(sea) : 0.0;
    float washed = min(1e2 * highest_m, 1.0);
    vec3 since_s = (fract(-now.crests.turns) - swash_turning_age + vec3(0.0, 1.0, 2.0)) /
                   now.crests.hertz; // each was highest
    vec3 sets = now.sets.turns + now.sets.hertz * since_s;
    vec3 reached_m = highest_m * vec3(runup_in_set(turned(sets.x).z), runup_in_set(turned(sets.y).z),
                                      runup_in_set(turned(sets.z).z));
    vec3 wetness =
        washed * step(0.0, since_s) * mix(vec3(damp_sand), vec3(1.0), exp(-max(since_s, 0.0) / drying_s));
    float slope = abs(position.y - field.level) / max(-field.shore_m, least_run_m);
    imageStore(new_wash, ivec3(texel, 0),
               vec4(reached_m, highest_m) +
                   clamp(field.level - frame.open_sea.x, -largest_half, largest_half));
    imageStore(new_wash, ivec3(texel, 1), vec4(wetness, washed * fade_out(draining_slope, slope)));
}

void main() {
    uint entry =
        (list_entry * uint(group_size) + gl_LocalInvocationIndex) / uint(texels_a_side * texels_a_side);
    if (entry >= tile_counts.sandy) {
        return;
    }
    int number = int(gl_LocalInvocationIndex) & (texels_a_side * texels_a_side - 1);
    ivec2 texel = unpack_place(tile_tally[sandy_tiles_start() + entry]) * texels_a_side +
                  ivec2(number & (texels_a_side - 1), number >> findMSB(texels_a_side));
    // Where one pixel shows the sky, a lower one may show ground.
    vec2 upper = vec2(texel * wash_pixels) + 1.5, lower = upper + 2.0;
    float upper_inverse = scene_inverse_depth(upper), lower_inverse = scene_inverse_depth(lower);
    store_wash(texel, upper_inverse > 0.0
                          ? pixel_point(upper, 1.0 / upper_inverse)
                          : pixel_point(lower, 1.0 / max(lower_inverse, 1.0 / out_of_sight_m)));
}
