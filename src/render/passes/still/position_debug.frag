#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/shaderlib/debug.glsl"
#include "render/shaderlib/frame.glsl"

uniform texture2D planes;

void main() {
    const float slope_gain = 4.0;
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec2 share = vec2(pixel.x, int(ScreenSize.y) - 1 - pixel.y) / ScreenSize;
    vec4 plane = load(planes, ivec2(share * vec2(frame.grid_size)));
    show(plane.w > 0.0 ? vec3(0.5 + slope_gain * plane.xy, nearness(1.0 / plane.w)) : vec3(0.0));
}
