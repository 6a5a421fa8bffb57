#version 460
#extension GL_GOOGLE_include_directive : require
// The sun's patterns under water, for each 2 by 2 pixels.
#include "render/passes/normals/leader.glsl"
#include "render/passes/transport/transport_texel.glsl"

layout(local_size_x = group_side, local_size_y = group_side) in;
layout(r32f) writeonly uniform image2D transport;

void main() {
    ivec2 texel = listed_texel(patch_size());
    if (any(greaterThanEqual(texel * patch_size(), ivec2(ScreenSize)))) {
        return;
    }
    Leader leader = leader_of(texel, water_flag | wet_lens_flag);
    float both = 0.0;
    if (seen_through_water(leader.found)) {
        float inverse_depth = inverse_depth_of_end(leader.pixel, leader.found);
        both =
            pack_transport(end_bits(inverse_depth, true), patterns_from_below(leader.pixel, inverse_depth));
    } else if (shows_water(leader.found) && !has(with_low_quality)) {
        float inverse_depth = scene_inverse_depth(leader.pixel);
        both = pack_transport(end_bits(inverse_depth, false),
                              patterns_from_above(leader.pixel, leader.found, inverse_depth));
    }
    imageStore(transport, texel, vec4(both));
}
