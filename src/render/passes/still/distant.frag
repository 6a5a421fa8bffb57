#version 460
#extension GL_GOOGLE_include_directive : require
// For the raster path, whose hits are an image.
#include "render/passes/still/distant.glsl"

layout(location = 0) out uvec2 hit;

void main() {
    hit = uvec2(0u, draw_distant());
}
