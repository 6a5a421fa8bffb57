#version 460
#extension GL_GOOGLE_include_directive : require
// A puff of spray, premultiplied by its opacity. It starts as a ragged lump, and tears into drops and mist.
#define NO_SPARE_STORAGE_IMAGE
#include "render/passes/spray/spray_shared.glsl"
#include "render/shaderlib/droplets.glsl"
#include "render/shaderlib/material.glsl"
#include "render/shaderlib/noise.glsl"

layout(push_constant) uniform Parameters {
    SprayParameters given;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 detail;
layout(location = 2) flat in vec3 own;
layout(location = 3) flat in vec2 up;
layout(location = 0) out vec4 color;

const vec2 resolved_cells = vec2(0.5, 1.0); // a pixel

// From -0.5 to 0.5, and 0 where a pixel of `span` radii cannot show it.
float grain(vec2 at, float cells_a_radius, float span) {
    return fade_out(resolved_cells, span * cells_a_radius) *
           (tiling_noise(cells_a_radius * at + own.x, long_period) - 0.5);
}

// Above 0 inside the puff.
float lumps_at(vec2 at, float span) {
    const vec2 cells_a_radius = vec2(2.4, 6.5);
    const vec2 gains = vec2(0.75, 0.5);
    return 0.62 - length(at) + gains.x * grain(at, cells_a_radius.x, span) +
           gains.y * grain(at, cells_a_radius.y, span);
}

void main() {
    const vec2 drops_a_radius = vec2(15.0, 36.0);
    const vec2 tearing_by_age = vec2(0.45, 1.1);
    const float thinning = 0.62; // of its body, over its life
    const float crisp = 0.1;
    const float mist = 0.16;
    const vec2 rim = vec2(0.75, 1.0);
    const vec2 soft_contact_radii = vec2(0.0, 0.3);
    const float light_step = 0.16; // radii
    const vec2 shade = vec2(0.42, 1.05);
    const vec2 shadowing = vec2(-0.22, 0.2);
    float span = pixel_span(-view_from_relative(position).z) / own.y;
    float lumps = lumps_at(detail.xy, span);
    float drops = grain(detail.xy, drops_a_radius.x, span) + grain(detail.yx, drops_a_radius.y, span);
    float body = lumps - thinning * detail.w + on_line(tearing_by_age, detail.w) * drops;
    float blur = crisp + drops_a_radius.x * span * detail.w; // drops that are too fine leave their mean
    float cover = max(smoothstep(-0.5 * blur, blur, body), mist * clamp(2.0 * lumps + 0.5, 0.0, 1.0));
    vec2 clear_m = clearance_m(position);
    float opacity = detail.z * cover * fade_out(rim, length(detail.xy)) *
                    ramp(soft_contact_radii, min(clear_m.x, clear_m.y) / own.y);
    // What lies under a lump is in its shadow, until the puff is torn thin.
    float shadow = ramp(shadowing, lumps_at(detail.xy + light_step * up, span) - lumps) * (1.0 - detail.w);
    vec3 albedo = droplet_albedo * foam_color_of(material_at(own.z)) * between(shade, 1.0 - shadow);
    color = lit_droplets(position, albedo, vec3(0.0), opacity, given.as_mask != 0);
}
