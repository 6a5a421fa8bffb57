#version 460
#extension GL_GOOGLE_include_directive : require
// Water beyond the waves' reach is drawn still and at full resolution, so a river one pixel wide stays whole.
#include "render/shaders/frame.glsl"

#include "render/shaders/still_hit.glsl"

layout(location = 0) out uvec2 hit;

void main() {
    vec3 ray = pixel_ray(gl_FragCoord.xy);
    float distance = still_hit(pixel_origin(gl_FragCoord.xy), ray);
    if (distance * length(ray) < frame.wave_reach_m) {
        discard;
    }
    hit = uvec2(0u, depth_bits(1.0 / distance, ray.y > dot(plane.xy, ray.xz)));
}
