#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 form;
layout(location = 2) in vec4 cover;
layout(location = 3) in vec4 bed;
layout(location = 0) out vec4 out_form;
layout(location = 1) out vec4 out_cover;
layout(location = 2) out vec4 out_bed;

void main() {
    place_vertex(position + draw.offset);
    out_form = form;
    out_cover = cover;
    out_bed = bed;
}
