#version 460
#extension GL_GOOGLE_include_directive : require
// Lists the tiles of the screen that show water, and those that may show a wet bank. One invocation for each
// 8 by 8 pixels.
#define HITS_ACCESS
#define TALLY_ACCESS
#include "render/passes/banks/banks.glsl"
#include "render/passes/classify/tile_tally.glsl"
#include "render/passes/normals/patch.glsl"
#include "render/passes/tessellation/hits.glsl"
#include "render/passes/tessellation/tessellation_shared.glsl"
#include "render/shaderlib/scene.glsl"

layout(local_size_x = group_side, local_size_y = group_side) in;
uniform texture2D distant; // the rasteriser leaves all of its hits in it
layout(rgba32f) writeonly uniform image2D new_table;
layout(std430) readonly buffer QuadTally {
    DrawnQuads drawn;
};
layout(std430) readonly buffer ClusterDraw {
    ClusterDraws cluster_draws;
};
layout(std430) buffer Counts {
    TileCounts tile_counts;
};
layout(std430) buffer ScreenArguments {
    ScreenWork work;
};

// Gives tile_has_bank and tile_has_sand.
uint wetted_ground(vec2 middle, float nearest_m, float furthest_m) {
    const float half_diagonal_pixels = 0.75 * float(classified_pixels); // of what is classified
    const float widest_judged_m = 16.0;                                 // wider ground is taken for a bank
    furthest_m = min(furthest_m, wet_bank_reach_m);
    vec3 centre = pixel_point(middle, 0.5 * (nearest_m + furthest_m));
    float radius_m = 0.5 * (furthest_m - nearest_m) * length(pixel_ray(middle)) +
                     half_diagonal_pixels * pixel_span(furthest_m);
    Field field = field_at(centre);
    float rise_m = 0.5 * (furthest_m - nearest_m) * abs(pixel_ray(middle).y) +
                   half_diagonal_pixels * pixel_span(furthest_m);
    float highest =
        max(0.01 * float(cluster_draws.highest_near_cm), frame.has_sea != 0 ? frame.open_sea.x : -1e30);
    float lowest = centre.y - rise_m;
    bool unjudged = radius_m > widest_judged_m;
    bool bank = field.soaked > 0.0 ||
                (lowest < highest + highest_bank_m && (unjudged || may_hold_bank(field, lowest, radius_m)));
    bool sand = table.most_runup_m > 0.0 && lowest < frame.open_sea.x + highest_bank_m + table.most_runup_m &&
                (unjudged || (body_texel(body_texels * field.body + 1).z > 0.0 &&
                              lowest - field.level < table.most_runup_m));
    return frame.wet_banks != 0 && nearest_m < wet_bank_reach_m
               ? (bank ? tile_has_bank : 0u) | (sand ? tile_has_sand : 0u)
               : 0u;
}

float atomic_hit(ivec2 pixel) {
    return uintBitsToFloat(atomic_hits[hit_index(min(pixel, ivec2(ScreenSize) - 1))].y);
}

// This frees the distant water's memory for the later passes.
void add_distant_hits(ivec2 corner) {
    int number = 0;
    do {
        ivec2 pixel = corner + ivec2(number & (classified_pixels - 1), number >> findMSB(classified_pixels));
        if (all(lessThan(pixel, ivec2(ScreenSize)))) {
            uint bits = distant_bits(load(distant, pixel).x);
            if (bits > atomic_hits[hit_index(pixel)].y) {
                atomic_hits[hit_index(pixel)] = uvec2(0u, bits);
            }
        }
    } while (++number < classified_pixels * classified_pixels);
}

struct Survey {
    bool distant;
    bool wet;
    bool uneven;   // somewhere the water does not run on further than foam gathers
    float nearest; // one over the view depths of the ground that shows
    float furthest;
};

Survey survey(ivec2 corner, bool reads_atomic_hits) {
    const float round_up = 1.000001;                                 // covers the flag in the lowest bit
    const int quads = classified_pixels / 2;                         // along a side, a power of two
    float clearance = edge_foam_m / length(pixel_ray(vec2(corner))); // of view depth
    Survey found = Survey(false, false, false, 0.0, 1e30);
    int quad = 0;
    do {
        ivec2 pixel = corner + 2 * ivec2(quad & (quads - 1), quad >> findMSB(quads));
        vec4 stored = textureGather(nearest(scene_depth), gather_place(vec2(pixel + 1)));
        vec2 low = vec2(pixel) + 0.5, high = low + 1.0;
        vec4 scene = vec4(inverse_depth_of(stored.x, vec2(low.x, high.y)), inverse_depth_of(stored.y, high),
                          inverse_depth_of(stored.z, vec2(high.x, low.y)), inverse_depth_of(stored.w, low));
        vec4 still =
            textureGather(nearest(distant), gather_place(vec2(pixel + 1))) * (round_up / frame.near_m);
        vec4 water = reads_atomic_hits
                         ? max(still, vec4(atomic_hit(pixel + ivec2(0, 1)), atomic_hit(pixel + 1),
                                           atomic_hit(pixel + ivec2(1, 0)), atomic_hit(pixel)))
                         : still;
        bvec4 covered = greaterThan(water, scene);
        vec4 near = mix(scene, vec4(0.0), covered);
        vec4 far = mix(vec4(found.furthest), near, greaterThan(near, vec4(0.0)));
        found = Survey(found.distant || still != vec4(0.0), found.wet || any(covered),
                       found.uneven || any(lessThanEqual(water, scene * (1.0 + clearance * water))),
                       max(found.nearest, max(max(near.x, near.y), max(near.z, near.w))),
                       min(found.furthest, min(min(far.x, far.y), min(far.z, far.w))));
    } while (++quad < quads * quads);
    return found;
}

// A tile's four invocations empty its flags and an entry of each list, for the nodes pass to fill.
void empty_table(ivec2 tile, int list) {
    if (all(lessThan(tile, frame.tile_grid))) {
        imageStore(new_table, entry_texel(list, tile_index(tile)), vec4(0.0));
        if (list == 0) {
            imageStore(new_table, flags_texel(tile), vec4(0.0));
        }
    }
}

void main() {
    ivec2 corner = classified_pixels * ivec2(gl_GlobalInvocationID.xy);
    ivec2 rows = ivec2(drawn.first_row, drawn.last_row);
    ivec2 tile = corner >> findMSB(screen_tile_pixels);
    empty_table(tile, int((gl_LocalInvocationID.x & 1u) + 2u * (gl_LocalInvocationID.y & 1u)));
    if (any(greaterThanEqual(corner, ivec2(ScreenSize)))) {
        return;
    }
    bool drawn_over = has(with_atomic_hits) && corner.y <= rows.y && corner.y + classified_pixels > rows.x;
    // Two copies of the loop, as a software driver pays even for loads that it skips.
    Survey found = drawn_over ? survey(corner, true) : survey(corner, false);
    bool wet = found.wet || has(with_every_tile) || frame.lens != lens_in_air;
    if (has(with_atomic_hits) && found.distant && wet) {
        add_distant_hits(corner);
    }
    // Nodes need a whole tile.
    bool uneven = found.uneven || any(greaterThan((tile + 1) * screen_tile_pixels, ivec2(ScreenSize)));
    uint wetted = found.nearest > 0.0 ? wetted_ground(vec2(corner) + 0.5 * float(classified_pixels),
                                                      1.0 / found.nearest, 1.0 / found.furthest)
                                      : 0u;
    wetted |= has(with_every_tile) ? tile_has_bank : 0u;
    uint flags = (wet ? tile_is_wet : 0u) | wetted | (uneven ? tile_is_uneven : 0u) |
                 (found.nearest > 0.0 || has(with_every_tile) ? tile_is_bare : 0u);
    uint fresh = flags & ~atomicOr(tile_tally[tile_index(tile)], flags);
    if ((fresh & tile_is_wet) != 0u) {
        uint entry = atomicAdd(tile_counts.wet, 1u);
        tile_tally[wet_tiles_start() + entry] = pack_place(tile);
        for (int side = 1; side < 4; ++side) {
            ivec2 other = tile - ivec2(side & 1, side >> 1);
            if (min(other.x, other.y) >= 0) {
                atomicOr(tile_tally[tile_index(other)], tile_is_wet << side);
            }
        }
        if (entry % list_row == 0u) {
            atomicAdd(work.nodes.y, 1u);
            atomicAdd(work.pixels.y, 1u);
            atomicAdd(work.patches.y, 1u);
        }
    }
    if ((fresh & tile_is_bare) != 0u) {
        atomicMin(tile_counts.bare_west, tile.x);
        atomicMin(tile_counts.bare_north, tile.y);
        atomicMax(tile_counts.bare_east, tile.x);
        atomicMax(tile_counts.bare_south, tile.y);
    }
    if ((fresh & tile_has_sand) != 0u) {
        uint entry = atomicAdd(tile_counts.sandy, 1u);
        tile_tally[sandy_tiles_start() + entry] = pack_place(tile);
        atomicAdd(work.sand.instances, 1u);
        atomicMax(work.wash.y, entry / (list_row * sandy_tiles_a_group) + 1u);
    }
    if ((fresh & tile_has_bank) != 0u) {
        tile_tally[bank_tiles_start() + atomicAdd(work.banks.instances, 1u)] = pack_place(tile);
    }
}
