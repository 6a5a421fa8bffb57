#version 460
#extension GL_GOOGLE_include_directive : require
// Covers a fall's mirror image.
#include "render/passes/falls/fall_bounds.glsl"

layout(location = 3) out vec2 in_bounds;

void main() {
    in_bounds = cover_bounds();
}
