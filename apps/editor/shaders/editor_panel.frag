#version 460

layout(binding = 4) uniform sampler2D image;
layout(location = 0) in vec2 place;
layout(location = 1) in vec4 shade;
layout(location = 0) out vec4 color;

void main() {
    vec4 straight = shade * textureLod(image, place, 0.0);
    color = vec4(straight.rgb * straight.a, straight.a);
}
