#version 460
// Dear ImGui's triangles.

layout(location = 0) in vec2 pixel;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
layout(push_constant) uniform Pass {
    vec2 size;
};
layout(location = 0) out vec2 place;
layout(location = 1) out vec4 shade;

void main() {
    place = uv;
    shade = color;
    gl_Position = vec4(2.0 * pixel / size - 1.0, 0.0, 1.0);
}
