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
    const float most_opacity = 0.8;
    const vec2 rim = vec2(0.3, 1.0);
    const vec2 soft_contact_m = vec2(0.0, 0.05);
    vec2 clear_m = clearance_m(position);
    float opacity = most_opacity * detail.z * fade_out(rim, length(detail.xy)) *
                    ramp(soft_contact_m, min(clear_m.x, clear_m.y));
    color = lit_droplets(position, droplet_albedo, vec3(0.0), opacity, given.as_mask != 0);
}
