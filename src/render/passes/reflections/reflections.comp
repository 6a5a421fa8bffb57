#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/passes/reflections/reflections.glsl"
