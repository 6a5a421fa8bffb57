// Lists the tiles of the grid that have water in view and within the waves' reach. One invocation a tile.
#ifndef TARN_RENDER_TILES_GLSL
#define TARN_RENDER_TILES_GLSL

#define GRID_ACCESS
#include "render/passes/displacement/grid.glsl"

layout(local_size_x = group_side, local_size_y = group_side / 2) in;
layout(std430) writeonly buffer GridTiles {
    uint grid_tiles[];
};
layout(std430) buffer TileArguments {
    IndexedArguments tile_draw;
    DispatchArguments tile_groups;
};

const int side = tile_quads + 1;                 // vertices
const int blocks_a_side = side / block_side + 1; // the last has only its first row or column in the tile

ivec2 block_at(int number) {
    return ivec2(number % blocks_a_side, number / blocks_a_side);
}

// `wet` has a bit for each block.
bool shows(ivec2 first, uint wet) {
    const uint too_far = 32u; // beside the bits of `outside_view`
    const float reach_margin = 1.05;
    uint all_outside = ~0u;
    for (int corner = 0; corner < side * side && all_outside != 0u && wet != 0u; ++corner) {
        ivec2 place = ivec2(corner % side, corner / side);
        ivec2 block = place / block_side;
        if ((wet >> (block.y * blocks_a_side + block.x) & 1u) != 0u) {
            uvec4 vertex = grid[grid_index(first + place)];
            vec3 screen = uintBitsToFloat(vertex.xyz);
            uint outside =
                outside_view(screen) | (screen.z > reach_margin * frame.wave_reach_m ? too_far : 0u);
            all_outside &= vertex.w != no_vertex ? outside : ~0u;
        }
    }
    return all_outside == 0u;
}

// Displacement has left these blocks as they were.
void empty_dry_blocks(ivec2 first, uint wet) {
    for (uint dry = ~wet & (1u << blocks_a_side * blocks_a_side) - 1u; dry != 0u; dry &= dry - 1u) {
        ivec2 low = block_side * block_at(findLSB(dry));
        ivec2 size = min(side - low, block_side);
        for (int at = 0; at < size.x * size.y; ++at) {
            grid[grid_index(first + low + ivec2(at % size.x, at / size.x))].w = no_vertex;
        }
    }
}

// Gives the place on the list of the first of them.
uint make_room(uint tiles) {
    atomicAdd(tile_groups.x, tiles);
    return atomicAdd(tile_draw.instances, tiles);
}

// Every invocation must come here.
uint place_on_list(bool listed) {
#ifdef BY_BALLOT
    uvec4 votes = subgroupBallot(listed);
    uint count = subgroupBallotBitCount(votes);
    uint first = subgroupElect() && count > 0u ? make_room(count) : 0u;
    return subgroupBroadcastFirst(first) + subgroupBallotExclusiveBitCount(votes);
#else
    return listed ? make_room(1u) : 0u;
#endif
}

void main() {
    ivec2 tile = ivec2(gl_GlobalInvocationID.xy);
    ivec2 first = tile * tile_quads;
    uint wet = 0u;
    if (all(lessThan(tile, frame.grid_size / tile_quads))) {
        for (int block = 0; block < blocks_a_side * blocks_a_side; ++block) {
            wet |= blocks[block_index(first / block_side + block_at(block))] << block;
        }
    }
    bool listed = shows(first, wet);
    uint place = place_on_list(listed);
    if (listed) {
        empty_dry_blocks(first, wet);
        grid_tiles[place] = pack_place(tile);
    }
}

#endif
