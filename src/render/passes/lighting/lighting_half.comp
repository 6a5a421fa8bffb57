#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define HALF_FLOATS
#include "render/passes/lighting/lighting.glsl"
