#version 460
#extension GL_GOOGLE_include_directive : require
// One axis of the blur behind a dialog.
#define TARN_GLOBALS_BINDING 0
#include "tarn/blur.glsl"

layout(binding = 4) uniform sampler2D image;
layout(push_constant) uniform Pass {
    vec2 axis;
};
layout(location = 0) out vec4 color;

void main() {
    color = tarn_box_blur(image, gl_FragCoord.xy / vec2(textureSize(image, 0)), axis, tarn_blur_radius(0.0));
}
