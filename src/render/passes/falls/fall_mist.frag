#version 460
#extension GL_GOOGLE_include_directive : require
// A burst of water or a puff of mist, premultiplied by its opacity.
#include "render/passes/falls/fall_fragment.glsl"
#include "render/passes/falls/white_water.glsl"
#include "render/shaderlib/droplets.glsl"

layout(push_constant) uniform Parameters {
    FallParameters given;
};

layout(location = 3) in vec3 position;
layout(location = 4) in vec4 on_puff; // these two as fall_mist.vert has them
layout(location = 5) flat in vec4 of_puff;
layout(location = 0) out vec4 color;

struct Cloud {
    float opacity;
    float shaded; // from 0 to 1, by the rest of it
    float soft_m; // over which it fades before what it touches
};

// A fan of jets, which tear into drops from their tips.
Cloud burst(float age) {
    const float root_radii = 0.9; // below its middle
    const float core_radii = 0.2; // where its jets run together
    const vec2 jets_a_radian = vec2(5.0, 17.0);
    const vec2 jet_gains = vec2(0.3, 0.2);
    const vec2 lumps_a_radius = vec2(2.3, 11.0); // before they are turned askew
    const vec2 lump_gains = vec2(0.16, 0.2);
    const vec2 size_by_age = vec2(0.8, -0.5);
    const vec2 edge = vec2(-0.08, 0.42);
    const vec2 shading_depth = vec2(-0.1, 0.8);
    const vec3 standing_out = vec3(0.6, 0.5, 0.4); // into the light: its tips, its jets and its lumps
    const float soft_radii = 0.25;
    float span = pixel_span(-view_from_relative(position).z) / of_puff.z;
    vec2 flown = on_puff.xy + root_radii * of_puff.xy;
    vec2 way = flown * inversesqrt(dot(flown, flown) + core_radii * core_radii);
    vec2 jets = vec2(swing(jets_a_radian.x * way + on_puff.z), swing(jets_a_radian.y * way - on_puff.z)) *
                vec2(resolved(jets_a_radian.x * span), resolved(jets_a_radian.y * span));
    vec2 lumps =
        vec2(swing_as_seen(lumps_a_radius.xx, askew(flown) + on_puff.z - age, 2.0 * span),
             swing_as_seen(lumps_a_radius.yy, askew(flown + jets.yx / lumps_a_radius.y), 2.0 * span));
    float depth = on_line(size_by_age, age * age) - length(on_puff.xy) + dot(jet_gains, jets) +
                  dot(lump_gains, lumps * vec2(1.0, 0.5 + age));
    return Cloud(ramp(edge, depth),
                 ramp(shading_depth, 1.0 - dot(standing_out, vec3(length(flown), jets.x, lumps.x))),
                 soft_radii * of_puff.z);
}

Cloud mist(Sheet sheet) {
    const vec3 billows_a_radius = vec3(1.5, 3.3, 7.1);
    const vec3 raggedness = vec3(0.26, 0.15, 0.07);
    const float soft_puffs = 0.5;
    const float most_opacity = 0.75;
    const float underside_shade = 0.6;
    float billow = dot(raggedness, vec3(swing(billows_a_radius.x * on_puff.xy + on_puff.z),
                                        swing(billows_a_radius.y * on_puff.xy - on_puff.z),
                                        swing(billows_a_radius.z * on_puff.xy + on_puff.z)));
    return Cloud(most_opacity * fade_out(0.0, 1.0, length(on_puff.xy) + billow),
                 underside_shade * clamp(billow - dot(on_puff.xy, of_puff.xy), 0.0, 1.0),
                 soft_puffs * puff_m(sheet));
}

void main() {
    const vec2 rim = vec2(0.7, 1.0);
    const vec2 water_tints =
        vec2(0.6, 1.0); // of mist, whose drops are too small to hold much, and of a burst
    const float deepest_shade = 0.7;
    Fall fall = own_fall();
    bool is_burst = of_puff.w >= 0.0;
    Cloud cloud = is_burst ? burst(of_puff.w) : mist(fall.sheet);
    vec2 clear_m = clearance_m(position);
    // It also thins as it nears the eye, which would else see it cut by the near plane.
    float opacity =
        cloud.opacity * on_puff.w * fade_out(rim, length(on_puff.xy)) *
        smoothstep(0.0, cloud.soft_m, min(min(clear_m.x, clear_m.y), -view_from_relative(position).z));
    Material material = material_at(fall.water);
    vec3 albedo = mix(droplet_albedo.g * foam_color_of(material), white_albedo(material, cloud.shaded),
                      between(water_tints, float(is_burst))) *
                  (1.0 - deepest_shade * cloud.shaded);
    color = lit_droplets(position, albedo, glow_of(material) * float(is_burst), opacity, given.as_mask != 0);
}
