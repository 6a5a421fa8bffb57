#version 460
// Stretches an image, whose alpha is premultiplied, over a rectangle of the window.

layout(binding = 4) uniform sampler2D image;
layout(push_constant) uniform Rectangle {
    vec2 corner;
    vec2 size;
};
layout(location = 0) out vec4 color;

void main() {
    color = textureLod(image, (gl_FragCoord.xy - corner) / size, 0.0);
}
