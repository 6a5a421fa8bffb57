#version 460
#extension GL_GOOGLE_include_directive : require
// A drop, premultiplied by its opacity.
#include "render/passes/spray/spray_shared.glsl"
#include "render/shaderlib/droplets.glsl"

layout(push_constant) uniform Parameters {
    SprayParameters given;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 detail;
layout(location = 0) out vec4 color;

void main() {
    vec2 clear_m = clearance_m(position);
    float opacity = 0.8 * detail.z * fade_out(0.3, 1.0, length(detail.xy)) *
                    smoothstep(0.0, 0.05, min(clear_m.x, clear_m.y));
    color = lit_droplets(position, droplet_albedo, opacity, given.as_mask != 0);
}
