#version 460
#extension GL_GOOGLE_include_directive : require
// Copies the water's motion into the host's target.
#include "render/passes/classify/wet_squares.glsl"

layout(std430) readonly buffer Motion {
    uint motion[];
};

layout(location = 0) out vec4 pixels;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (!shows_water(surface_in_square(pixel))) {
        discard;
    }
    pixels = vec4(unpackHalf2x16(motion[pixel.y * int(ScreenSize.x) + pixel.x]), 0.0, 0.0);
}
