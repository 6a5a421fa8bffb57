// The surface over a place, whether or not it is in view.
#ifndef TARN_RENDER_OVERHEAD_GLSL
#define TARN_RENDER_OVERHEAD_GLSL

#include "render/passes/caustics/overhead_map.glsl"
#include "render/shaderlib/basics.glsl"

uniform texture2DArray overhead;

struct Overhead {
    vec4 bands; // the deviation of the slopes that each cascade adds
    vec2 flow;
    vec2 moved;   // by waves, from where this water rests
    vec2 slope;   // of the level, the long waves and the surf
    float height; // relative
    float speed_slot;
    float scattering_per_m;
    float loss_per_m; // along the line of sight, in the clearest channel
};

Overhead overhead_at(vec2 place) {
    vec2 uv = overhead_uv(place);
#define blended(layer) textureLod(sampler2DArray(overhead, linear_sampler), vec3(uv, layer), 0.0)
    vec4 bands = blended(overhead_bands), drift = blended(overhead_drift), shape = blended(overhead_shape);
    vec4 kind =
        load(overhead, ivec3(min(uv * float(overhead_side), float(overhead_side - 1)), overhead_kind));
    return Overhead(bands, drift.xy, drift.zw, shape.xy, shape.z, kind.x, shape.w, kind.y);
}

#endif
