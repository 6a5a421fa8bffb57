#version 460
#extension GL_GOOGLE_include_directive : require
// Counts the faces behind the water, and those behind the host's scene. Fronts and backs cancel unless the
// point is inside, wherever the camera is.
#include "render/shaders/frame.glsl"

#include "render/shaders/hits.glsl"

layout(binding = bind_scene_depth) uniform sampler2D scene_depth;

layout(location = 0) in float view_depth;
layout(location = 0) out vec4 counts;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec2 inverse_depths =
        vec2(uintBitsToFloat(hit_at(pixel).y), inverse_depth_of(texelFetch(scene_depth, pixel, 0).x));
    counts = vec4(step(1.0, inverse_depths * view_depth) * (gl_FrontFacing ? 1.0 : -1.0), 0.0, 0.0);
}
