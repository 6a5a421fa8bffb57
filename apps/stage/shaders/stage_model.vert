#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(std430, binding = props_binding) readonly buffer Props {
    Instance props[];
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec3 color;
layout(location = 0) out vec2 out_uv;
layout(location = 1) out vec3 out_normal;
layout(location = 2) out vec4 out_color; // and the open sky
layout(location = 3) out vec3 out_relative;

vec3 tilted(vec3 v) {
    return v + 2.0 * cross(draw.tilt.xyz, cross(draw.tilt.xyz, v) + draw.tilt.w * v);
}

void main() {
    Instance prop = props[draw.first_prop + gl_InstanceIndex];
    vec3 heading = vec3(cos(2.0 * pi * prop.random.y), 0.0, sin(2.0 * pi * prop.random.y));
    mat3 turn = mat3(heading, vec3(0.0, 1.0, 0.0), vec3(-heading.z, 0.0, heading.x));
    out_relative = (prop.foot + draw.offset) + turn * tilted(position) * prop.size_m;
    place_vertex(out_relative);
    out_uv = uv;
    out_normal = turn * tilted(normal);
    out_color = vec4(color, prop.open_sky);
}
