// The map of the surface has the camera in its middle. Its texels grow with their distance, and it has no
// edge.
#ifndef TARN_RENDER_OVERHEAD_MAP_GLSL
#define TARN_RENDER_OVERHEAD_MAP_GLSL

#include "render/passes/caustics/caustics_shared.glsl"

const float overhead_halfway_m = 10.0; // from the camera to halfway along its texels

vec2 overhead_uv(vec2 place) {
    return 0.5 + 0.5 * place / (abs(place) + overhead_halfway_m);
}

vec2 overhead_place(vec2 texels) {
    vec2 out_share = 2.0 * texels / float(overhead_side) - 1.0;
    return overhead_halfway_m * out_share / (1.0 - abs(out_share));
}

vec2 overhead_texel_m(vec2 place) {
    vec2 reach_m = abs(place) + overhead_halfway_m;
    return reach_m * reach_m * (2.0 / (overhead_halfway_m * float(overhead_side)));
}

#endif
