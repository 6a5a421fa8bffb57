#version 460
#extension GL_GOOGLE_include_directive : require
// Blends the share that foam covers over the host's mask.
#include "render/passes/normals/surface.glsl"

uniform texture2D cover;

layout(location = 0) out vec4 mask;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (!shows_water(surface_anywhere(pixel))) {
        discard;
    }
    mask = vec4(load(cover, pixel).a);
}
