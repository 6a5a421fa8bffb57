#version 460
#extension GL_GOOGLE_include_directive : require
// The wide half of the reflections' blur. The composite fills in between its taps.
#include "render/shaders/frame.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = bind_mirror, rgba16f) readonly uniform image2D smeared;
layout(binding = bind_blurred, rgba16f) writeonly uniform image2D blurred;

#include "render/shaders/smear.glsl"

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, ivec2(ScreenSize)))) {
        imageStore(blurred, pixel, smear(pixel, 0.6));
    }
}
