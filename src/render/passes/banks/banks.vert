#version 460
#extension GL_GOOGLE_include_directive : require
// A square over each listed tile.
#include "render/passes/banks/banks_shared.glsl"
#include "render/passes/classify/tile_tally.glsl"

layout(push_constant) uniform Parameters {
    BankParameters given;
};

layout(location = 0) flat out uint tile_bits;

void main() {
    ivec2 tile = unpack_place(
        tile_tally[(given.sandy != 0 ? sandy_tiles_start() : bank_tiles_start()) + gl_InstanceIndex]);
    tile_bits = tile_tally[tile_index(tile)];
    vec2 pixel = vec2((tile + square_corner(gl_VertexIndex)) * screen_tile_pixels);
    gl_Position = vec4(2.0 * pixel / ScreenSize - 1.0, 0.0, 1.0);
}
