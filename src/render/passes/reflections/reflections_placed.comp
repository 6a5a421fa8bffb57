#version 460
#extension GL_GOOGLE_include_directive : require
#define PLACED_CUBE
#include "render/passes/reflections/reflections.glsl"
