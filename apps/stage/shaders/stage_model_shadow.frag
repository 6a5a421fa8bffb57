#version 460
#extension GL_GOOGLE_include_directive : require
#include "model.glsl"

void main() {
    model_albedo();
}
