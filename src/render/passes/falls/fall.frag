#version 460
#extension GL_GOOGLE_include_directive : require
// Falling water and its mist, premultiplied by their opacity.
#include "render/passes/falls/falls.glsl"
#include "render/shaderlib/droplets.glsl"
#include "render/shaderlib/material.glsl"
#include "render/shaderlib/noise.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 detail;
layout(location = 2) flat in int is_mist;
layout(location = 3) flat in vec3 own; // half its width, its seed, its water type
layout(location = 0) out vec4 color;

// Octaves of noise, each fading to its mean as it gets finer than a pixel.
float billows(vec2 place, float per_pixel) {
    const float first_weight = 0.55;
    const float persistence = 0.72;
    const int octaves = 4;
    const float octave_shift = 17.0;
    const vec2 resolved_cells = vec2(0.4, 0.9); // a pixel
    float sum = 0.5;
    float weight = first_weight;
    for (int octave = 0; octave < octaves; ++octave) {
        sum += weight * (tiling_noise(place + octave_shift * float(octave), long_period) - 0.5) *
               fade_out(resolved_cells, per_pixel);
        place *= 2.0;
        per_pixel *= 2.0;
        weight *= persistence;
    }
    return sum;
}

// `clear_m` is how far it is in front of whatever lies behind.
float mist_opacity(float clear_m) {
    const float billows_a_radius = 1.6;
    const float billows_a_pixel = 0.05;
    const float raggedness = 0.9;
    const vec2 rim = vec2(0.7, 1.0);
    const vec2 soft_contact_m = vec2(0.0, 1.5);
    const float most = 0.5;
    float radius = length(detail.xy);
    float billow = billows(billows_a_radius * detail.xy + detail.z, billows_a_pixel) - 0.5;
    float puff = fade_out(0.0, 1.0, radius + raggedness * billow) * fade_out(rim, radius);
    return most * detail.w * puff * ramp(soft_contact_m, clear_m);
}

// The patterns of a sheet, from coarse to fine. Each is about 0.5 in the mean.
struct Sheet {
    float ropes;
    float clumps;
    float streaks; // of the water that is still glassy
    float spray;
    float relief;  // about 0; positive on a clump's lit side
    float aerated; // from 0 to 1
};

// They belong to the moment that the water left the lip, so they stretch as the water gathers speed.
Sheet sheet_at(float span_m) {
    // The cells are so many in a metre across, and in a second along.
    const vec2 rope_cells = vec2(0.55, 0.2);
    const vec2 clump_cells = vec2(1.7, 5.0);
    const vec2 lag_cells = vec2(2.5, 2.0);
    const vec2 streak_cells = vec2(4.0, 2.0);
    const vec2 spray_cells = vec2(7.0, 40.0);
    const float spray_fades_as = 4.0; // cells a metre
    const float layer_shift_m = 31.0;
    const float lag_per_s = 1.5;            // clumps
    const vec2 to_light = vec2(0.12, 0.25); // clumps
    const vec2 aerating_s = vec2(0.1, 0.75);
    const float rope_lead_s = 0.9;
    float flown_s = detail.y;
    float across_m = detail.x * own.x + layer_shift_m * detail.z + own.y;
    vec2 place = vec2(across_m, looped_time() - flown_s);
    float ropes = billows(rope_cells * vec2(across_m, flown_s), rope_cells.x * span_m);
    // Air holds back the sides of each clump, which leaves it pointed.
    vec2 in_clumps = clump_cells * place;
    in_clumps.y += lag_per_s * flown_s * tiling_noise(lag_cells * place, long_period);
    float clumps = billows(in_clumps, clump_cells.x * span_m);
    return Sheet(ropes, clumps, billows(streak_cells * place, streak_cells.x * span_m),
                 billows(spray_cells * place, spray_fades_as * span_m),
                 clumps - billows(in_clumps + to_light, clump_cells.x * span_m),
                 ramp(aerating_s, flown_s + rope_lead_s * (ropes - 0.5)));
}

// How much water there is: less in the outer layers, at the sides and further down.
float sheet_body(Sheet sheet) {
    const float base = 0.2;
    const float rope_gain = 0.6;
    const vec2 clump_gains = vec2(0.15, 0.75); // glassy, and aerated
    const float spray_gain = 0.3;
    const float loss_to_air = 0.12;
    const float loss_per_layer = 0.075;
    const float loss_at_side = 0.4;
    const float side_sharpness = 3.0;
    const float loss_per_s = 0.03;
    return rope_gain * sheet.ropes + base - loss_to_air * sheet.aerated +
           between(clump_gains, sheet.aerated) * (sheet.clumps - 0.5) +
           spray_gain * sheet.aerated * (sheet.spray - 0.5) -
           loss_per_layer * detail.z * (1.0 + sheet.aerated) -
           loss_at_side * pow(abs(detail.x), side_sharpness) - loss_per_s * detail.y;
}

float sheet_opacity(Sheet sheet, float solid_m, float water_m) {
    const vec2 showing_body = vec2(0.02, 0.38);
    const vec2 glassy_and_aerated = vec2(0.75, 0.97);
    const vec2 appearing_s = vec2(0.0, 0.12);
    const vec2 side_fade = vec2(0.85, 1.0);
    const vec2 solid_contact_m = vec2(0.0, 0.15);
    const vec2 water_contact_m = vec2(-0.6, 0.0);
    float opacity = ramp(showing_body, sheet_body(sheet)) * between(glassy_and_aerated, sheet.aerated) *
                    ramp(appearing_s, detail.y) * fade_out(side_fade, abs(detail.x));
    return opacity * (ramp(solid_contact_m, solid_m) * ramp(water_contact_m, water_m));
}

// The layers behind lie in the shade of those in front, and light that reaches them has crossed water.
vec3 sheet_shade(Sheet sheet, Material material) {
    const vec2 lit_by_layer = vec2(0.42, 0.22);
    const float clump_gain = 0.7;
    const float relief_gain = 1.1;
    const float spray_gain = 0.3;
    const float darkest = 0.08;
    const vec2 in_streak = vec2(0.45, 0.8);
    const vec2 glassy_by_streak = vec2(0.2, 1.6);
    const float longest_path_m = 1.3;
    float lit = clamp(on_line(lit_by_layer, detail.z) + clump_gain * (sheet.clumps - 0.5) +
                          relief_gain * sheet.relief + spray_gain * (sheet.spray - 0.5),
                      darkest, 1.0);
    lit *= mix(on_line(glassy_by_streak, ramp(in_streak, sheet.streaks)), 1.0, sheet.aerated);
    return min(lit, 1.0) * exp(-material.light_loss.rgb * longest_path_m * max(1.0 - lit, 0.0));
}

void main() {
    vec2 clear_m = clearance_m(position);
    float solid_m = clear_m.x;
    float water_m = clear_m.y;
    float span_m = pixel_span(-view_from_relative(position).z);

    float opacity;
    Material material = material_at(own.z);
    vec3 albedo = droplet_albedo * foam_color_of(material);
    float glowing = 0.0; // thick ropes hold more of it
    if (is_mist != 0) {
        opacity = mist_opacity(min(solid_m, water_m));
    } else {
        Sheet sheet = sheet_at(span_m);
        opacity = sheet_opacity(sheet, solid_m, water_m);
        albedo *= sheet_shade(sheet, material);
        glowing = clamp(sheet.ropes + sheet.clumps - 0.5, 0.0, 1.0);
    }
    color = lit_droplets(position, albedo, glowing * glow_of(material), opacity, given.as_mask != 0);
}
