#version 460
#extension GL_GOOGLE_include_directive : require
#include "params.hpp"
#include "surface.glsl"

layout(location = 0) in vec4 form;
layout(location = 1) in vec4 cover;
layout(location = 2) in vec4 bed;
layout(location = 0) out uvec4 words;

void main() {
    vec3 normal = vec3(form.x, sqrt(max(1.0 - dot(form.xy, form.xy), 0.0)), form.y);
    words = pack_surface(Surface(kind_ground, normal, form.zw, cover, bed));
}
