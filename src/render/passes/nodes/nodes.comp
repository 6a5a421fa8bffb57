#version 460
#extension GL_GOOGLE_include_directive : require
// One invocation for each node of a wet tile. The last of a tile's to finish puts it on its lists.
#define NO_SPARE_STORAGE_IMAGE
#define TALLY_ACCESS
#include "render/passes/classify/tile_tally.glsl"
#include "render/passes/nodes/nodes_shared.glsl"
#include "render/passes/normals/patch_at.glsl"
#include "render/passes/tessellation/hits.glsl"

layout(local_size_x = group_size) in;
layout(rgba16f) writeonly uniform image2DArray new_nodes;
layout(rgba32f) writeonly uniform image2D new_table;
layout(std430) readonly buffer Counts {
    TileCounts tile_counts;
};
layout(std430) buffer ListArguments {
    ListWork work;
};

// Above a tile's flags, its word of the tally counts its nodes.
const uint one_finished = 1u << 8;
const uint one_uneven = 1u << 16;
const uint one_foamy = 1u << 24;

// To the water at another pixel.
float gap_to(ivec2 pixel, vec3 position) {
    float inverse_depth = max(uintBitsToFloat(hit_depth_at(min(pixel, ivec2(ScreenSize) - 1))), 1e-30);
    return distance(pixel_point(vec2(pixel) + 0.5, 1.0 / inverse_depth), position);
}

// Nodes must follow the shortest of the long waves, and a current's foam. Calm water has only its gusts and
// its shore.
float widest_gap(Field field, SeaState sea) {
    const float moving_m = shortest_long_wave_m / 3.0;
    const float in_white_water_m = shortest_standing_wave_m / 5.0;
    const float calm_m = 8.0;
    const float calm_peak_m = 1.4;   // its spectrum ends before the long waves
    const float calm_height_m = 0.1; // too low for surf or whitecaps
    bool calm = sea.flowing + sea.surf_m + sea.crossing_m == 0.0 && field.white_water == 0.0 &&
                field.painted_foam <= 0.0 && sea.height_m < calm_height_m &&
                sea.inverse_peak_length * calm_peak_m > 1.0;
    return calm                                          ? clamp(0.25 * field.shore_m, moving_m, calm_m)
           : has(with_rapids) && field.white_water > 0.0 ? in_white_water_m
                                                         : moving_m;
}

bool may_be_stirred(vec2 place) {
    vec2 share = (place - frame.ripple_square.xy) * frame.ripple_square.z;
    return frame.splash_count > 0 || (frame.ripple_square.z > 0.0 && share == clamp(share, 0.0, 1.0));
}

// Gives what it adds to its tile's counts.
uint store_node(ivec2 tile, ivec2 node) {
    ivec2 pixel = tile * screen_tile_pixels + node * node_spacing;
    uint place = pack_place(tile * nodes_a_tile + node);
    Met met = met_at(pixel, hit_at(min(pixel, ivec2(ScreenSize) - 1)));
    // Each looks to its right and below, and the last ones the other way.
    ivec2 onward = node_spacing * (1 - 2 * ivec2(equal(node, nodes_a_tile - 1)));
    float gap_m = max(gap_to(pixel + ivec2(onward.x, 0), met.position),
                      gap_to(pixel + ivec2(0, onward.y), met.position));
    Field field = field_at(vec3(met.rest.x, met.position.y, met.rest.y));
    bool open = lies_on(met, field) && field.shore_m > edge_foam_m;
    bool stirred = may_be_stirred(met.position.xz);
    Groundwork done = groundwork_at(field, met);
    SeaState sea = sea_state_of(field, met.rest);
    // As one number, or a compiler would put off the comparisons and keep all that they compare.
    uint counts = (open && gap_m < widest_gap(field, sea) ? 0u : one_uneven) | (stirred ? one_foamy : 0u);
    Patch here = patch_at(field, done, sea, edge_foam_m);
    // Its layer is 0. Constant layers would share registers with earlier loads, and hold them in between.
    ivec3 first = ivec3(unpack_place(place), min(frame.body_count, 0));
    imageStore(new_nodes, first + ivec3(0, 0, node_bands), here.bands);
    imageStore(new_nodes, first + ivec3(0, 0, node_slopes), vec4(here.slope, here.roughness, here.depth_m));
    imageStore(new_nodes, first + ivec3(0, 0, node_current), vec4(here.flow, here.river_share, here.crest_m));
    imageStore(new_nodes, first + ivec3(0, 0, node_kinds), vec4(here.waters, here.slots, here.length_m));
    imageStore(new_nodes, first + ivec3(0, 0, node_afloat), vec4(here.foam, here.weed, here.foam_drag));
    imageStore(new_nodes, first + ivec3(0, 0, node_motion),
               vec4(has(with_motion) ? here.velocity : vec3(0.0), here.level));
    return counts | (here.foam > 0.0 || here.weed > 0.0 ? one_foamy : 0u);
}

void store_bounds() {
    ivec4 tiles = ivec4(tile_counts.bare_west, tile_counts.bare_north, tile_counts.bare_east + 1,
                        tile_counts.bare_south + 1);
    imageStore(new_table, ivec2(0), vec4(tiles * screen_tile_pixels));
}

void main() {
    uint count = uint(nodes_a_tile.x * nodes_a_tile.y);
    uint in_row = uint((float(gl_GlobalInvocationID.x) + 0.5) / float(count));
    uint entry = gl_WorkGroupID.y * list_row + in_row;
    int number = int(gl_GlobalInvocationID.x - in_row * count);
    if (entry >= tile_counts.wet) {
        return;
    }
    if (gl_GlobalInvocationID.xy == uvec2(0u)) {
        store_bounds();
    }
    ivec2 tile = unpack_place(tile_tally[wet_tiles_start() + entry]);
    uint own = one_finished +
               (has(with_shared_shading)
                    ? store_node(tile, ivec2(number & (node_columns - 1), number >> findMSB(node_columns)))
                    : one_uneven);
    tile = unpack_place(tile_tally[wet_tiles_start() + entry]); // again, which frees its registers meanwhile
    uint tally = atomicAdd(tile_tally[tile_index(tile)], own) + own;
    if ((tally & (one_uneven - 1u)) / one_finished == count) {
        int list = (tally & (tile_is_uneven | one_foamy - one_uneven)) != 0u ? uneven_tiles
                   : tally >= one_foamy                                      ? foamy_tiles
                                                                             : clear_tiles;
        uint place = atomicAdd(work.lengths[list], 1u);
        atomicMax(work.groups[list].y, place / list_row + 1u);
        vec4 listed = vec4(tile, int(tally & tile_flag_bits), 0.0);
        imageStore(new_table, entry_texel(list, int(place)), listed);
        imageStore(new_table, entry_texel(wet_tiles, int(entry)), listed);
        imageStore(new_table, flags_texel(tile), listed);
    }
}
