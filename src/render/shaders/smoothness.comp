#version 460
#extension GL_GOOGLE_include_directive : require
// Slopes that a pixel cannot show become roughness, so that the sun's glitter neither sparkles nor fades far
// off.
#include "render/shaders/frame.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = bind_slopes, rgba16f) readonly uniform image2D slopes;
layout(binding = bind_shading,
       rgba16f) writeonly uniform image2D shading; // slopes, their unresolved deviation, flags

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 last = ivec2(ScreenSize) - 1;
    if (any(greaterThan(pixel, last))) {
        return;
    }
    vec4 here = imageLoad(slopes, pixel);
    vec4 right = imageLoad(slopes, min(pixel + ivec2(1, 0), last));
    vec4 below = imageLoad(slopes, min(pixel + ivec2(0, 1), last));
    vec4 change = vec4((right.xy - here.xy) * float(shows_water(right.w)),
                       (below.xy - here.xy) * float(shows_water(below.w)));
    float variance = here.z + dot(change, change) / 12.0; // of a slope that changes evenly across the pixel
    imageStore(shading, pixel, vec4(here.xy, sqrt(min(variance, 0.25)), here.w));
}
