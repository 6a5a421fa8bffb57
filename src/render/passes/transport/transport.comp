#version 460
#extension GL_GOOGLE_include_directive : require
// The sun's patterns under water, for each pixel or for each 2 by 2.
#include "render/passes/normals/leader.glsl"
#include "render/passes/transport/sun_patterns.glsl"

layout(local_size_x = group_side, local_size_y = group_side) in;
layout(r32f) writeonly uniform image2D transport;

void main() {
    ivec2 texel = listed_texel(patch_size());
    if (any(greaterThanEqual(texel * patch_size(), ivec2(ScreenSize)))) {
        return;
    }
    Leader leader = leader_of(texel, water_flag | wet_lens_flag);
    bool wet_lens = seen_through_water(leader.found);
    float inverse_depth =
        wet_lens ? inverse_depth_of_end(leader.pixel, leader.found) : scene_inverse_depth(leader.pixel);
    // Where there is no water, it is as if the ray met nothing.
    inverse_depth = leader.found != 0u ? inverse_depth : 0.0;
    SunPatterns patterns = patterns_at(leader.pixel, leader.found, inverse_depth);
    imageStore(transport, texel, vec4(pack_transport(end_bits(inverse_depth, wet_lens), patterns)));
}
