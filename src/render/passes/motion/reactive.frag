#version 460
#extension GL_GOOGLE_include_directive : require
// Blends the share that foam covers over the host's mask.
#include "render/passes/classify/wet_squares.glsl"

uniform texture2D cover;

layout(location = 0) out vec4 mask;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (!shows_water(surface_in_square(pixel))) {
        discard;
    }
    mask = vec4(load(cover, pixel).a);
}
