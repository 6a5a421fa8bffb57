#version 460
#extension GL_GOOGLE_include_directive : require
const float reach = 0.6;
const int taps = 6;
#include "render/passes/reflections/smear.glsl"
