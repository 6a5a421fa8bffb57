#version 460
#extension GL_GOOGLE_include_directive : require
// Fills in between the wide taps.
const float reach = 0.2;
const int taps = 2;
#include "render/passes/reflections/smear.glsl"
