#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_ballot : require
#define BY_BALLOT
#include "render/passes/tiles/tiles.glsl"
