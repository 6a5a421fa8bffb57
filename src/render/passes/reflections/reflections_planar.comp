#version 460
#extension GL_GOOGLE_include_directive : require
#define PLACED_CUBE
#define PLANAR_IMAGE
#include "render/passes/reflections/reflections.glsl"
