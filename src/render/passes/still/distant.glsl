// Water beyond the waves' reach is drawn still and at full resolution, so a river one pixel wide stays whole.
#ifndef TARN_RENDER_DISTANT_GLSL
#define TARN_RENDER_DISTANT_GLSL

#include "render/passes/still/still_hit.glsl"
#include "render/passes/tessellation/hit_bits.glsl"

// Gives `depth_bits`. The depth that it writes has the same lowest bit.
uint draw_distant() {
    vec3 ray = pixel_ray(gl_FragCoord.xy);
    float distance = still_hit(pixel_origin(gl_FragCoord.xy), ray);
    if (distance * length(ray) < frame.wave_reach_m || cut_away(distance, gl_FragCoord.xy)) {
        discard;
    }
    bool from_below = ray.y > dot(plane.xy, ray.xz);
    gl_FragDepth = uintBitsToFloat(depth_bits(frame.near_m / distance, from_below));
    return depth_bits(1.0 / distance, from_below);
}

#endif
