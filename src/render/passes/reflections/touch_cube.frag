#version 460
#extension GL_GOOGLE_include_directive : require
// SwiftShader fills in the borders of a cube map only for a draw that binds it. Compute shaders would see
// seams.
#include "render/shaderlib/basics.glsl"

uniform textureCube surroundings;

void main() {
    if (textureSize(surroundings, 0).x == 0) {
        discard;
    }
}
