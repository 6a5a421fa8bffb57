#version 460
#extension GL_GOOGLE_include_directive : require
// One instance for each listed tile.
#include "render/passes/displacement/grid.glsl"

layout(std430) readonly buffer GridTiles {
    uint grid_tiles[];
};

layout(location = 0) out vec2 moved;

void main() {
    ivec2 in_tile = ivec2(gl_VertexIndex % (tile_quads + 1), gl_VertexIndex / (tile_quads + 1));
    uvec4 vertex = grid[grid_index(unpack_place(grid_tiles[gl_InstanceIndex]) * tile_quads + in_tile)];
    bool missing = vertex.w == no_vertex;
    moved = missing ? vec2(0.0) : unpackHalf2x16(vertex.w);
    // With x, y and w all 0, every triangle that uses the vertex has no area.
    gl_Position =
        missing ? vec4(0.0, 0.0, -1.0, 0.0) : clip_from_screen(uintBitsToFloat(vertex.xyz), ScreenSize);
}
