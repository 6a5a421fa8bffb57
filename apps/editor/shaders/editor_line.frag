#version 460

layout(location = 0) flat in vec4 shade;
layout(location = 1) noperspective in vec2 aside_px;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(shade.rgb, 1.0) * (shade.a * clamp(aside_px.y - abs(aside_px.x), 0.0, 1.0));
}
