#version 460
#extension GL_GOOGLE_include_directive : require
// For the compute path, where the depth alone stands for a hit.
#include "render/passes/still/distant.glsl"

void main() {
    draw_distant();
}
