// The pattern and the colour of water that falls.
#ifndef TARN_RENDER_WHITE_WATER_GLSL
#define TARN_RENDER_WHITE_WATER_GLSL

#include "render/passes/falls/falls.glsl"
#include "render/shaderlib/light.glsl"
#include "render/shaderlib/material.glsl"
#include "render/shaderlib/noise.glsl"

const vec2 thread_and_sheet_m2s = vec2(0.01, 0.6); // a trickle's discharge for each metre, and a torrent's

// How much shows of a pattern with so many cells in a pixel.
float resolved(float cells_a_pixel) {
    return fade_out(0.45, 1.1, cells_a_pixel);
}

// From -1 to 1.
float swing(vec2 cells) {
    return 2.0 * tiling_noise(cells, long_period) - 1.0;
}

// `blur` is what a pixel spans of `place.x`.
float swing_as_seen(vec2 cells, vec2 place, float blur) {
    return swing(cells * place) * resolved(cells.x * blur);
}

// One packet in each cell: a blunt head, and a tail that the air has stripped from it. The mean is about 0.
float packets(vec2 cells, float softness) {
    const float sweep = 0.45;          // by which its sides lag, in cells
    const vec2 heads = vec2(0.2, 0.5); // their lengths: sharp, and soft
    const vec2 widths = vec2(0.6, 1.0);
    const float gain = 3.6;
    const vec2 means = vec2(0.33, 0.22);
    float column = floor(cells.x);
    float along = cells.y + lattice(ivec2(int(column), -1));
    float chance = lattice(ivec2(int(column), int(floor(along)) & (long_period - 1)));
    float width = between(widths, chance);
    float aside = (2.0 * fract(cells.x) - 1.0 + (1.0 - width) * (2.0 * fract(16.0 * chance) - 1.0)) / width;
    float behind = fract(along);
    return gain * chance * smoothstep(0.0, between(heads, softness), behind - sweep * aside * aside) *
               (1.0 - behind) * max(1.0 - aside * aside, 0.0) -
           between(means, softness);
}

struct WhiteWater {
    float lumps;   // about 0 in the mean, and 1 on a packet that stands out
    float ropes;   // likewise, where the lip sends more water
    float leaning; // how much the ropes' flanks face to the right
    float streaks; // from -1 to 1
    float foam;    // from 0 to 1: what a fast river brings with it, drawn out into lines
    float aerated; // from 0, where it is glassy, to 1
    float broken;  // likewise, where it has come apart
};

// `across_m` is the place along the lip, which sets the ropes, and that in the pattern of the rest. That
// belongs to the moment when the water left the lip, so it falls with the water, and stretches as it gathers
// speed. Its rates are whole cells a second, so that it repeats with the clock.
WhiteWater white_water_at(Fall fall, vec2 across_m, float flown_s, float span_m) {
    const vec2 rope_cells = vec2(0.8, 0.3); // in a packet's width, and in a second
    const vec2 strand_cells = vec2(2.3, 0.6);
    const vec2 surge_cells = vec2(0.7, 2.0);
    const vec2 streak_cells = vec2(4.3, 2.0);
    const vec2 thread_cells = vec2(11.0, 5.0);
    const vec2 clot_cells = vec2(4.7, 31.0);
    const vec2 spray_cells = vec2(10.0, 97.0);
    const vec2 large_cells = vec2(0.63, 2.0);
    const vec2 middling_cells = vec2(1.5, 5.0);
    const vec2 aerating = vec2(-0.03, 0.3); // in lengths of break-up
    const vec2 breaking = vec2(0.0, 1.3);
    const vec2 lumping = vec2(0.0, 0.45);
    const vec2 swaying = vec2(0.06, 0.35); // in packets: whole, and broken
    const float surge_gain = 0.5;
    const vec4 foam_weights = vec4(0.8, 0.6, 0.5, 0.2);
    const vec2 foaming = vec2(-0.1, 0.9);
    const float mean_foam = 0.25;
    const float flank_cells = 0.25;
    const float strand_gain = 0.6;
    const vec2 fraying_across = vec2(0.11, 0.08);        // by the clots and the spray, in packets
    const vec4 fraying_s = vec4(0.12, 0.07, 0.05, 0.03); // by the surges, streaks, threads and clots
    const vec2 grain_by_break_up = vec2(0.5, 1.0);
    const vec2 packet_gains = vec2(0.7, 0.55);                 // large, and middling
    const vec4 grain_gains = vec4(0.2, 0.16, 0.26, 0.28);      // of streaks, threads, clots and spray
    const vec4 aerating_leads = vec4(-0.07, 0.11, 0.07, 0.04); // by ropes, streaks, threads and clots
    float packet = packet_m(fall.sheet), blur = span_m / packet;
    float falling_s = max(flown_s, 0.0);
    float progress = half_gravity * falling_s * falling_s / break_up_m(fall.sheet);
    float broken = ramp(breaking, progress);
    vec2 across = across_m / packet + 3.0 * fall.seed;
    float left_s = looped_time() - flown_s;
    float surge = swing(surge_cells * vec2(across.x, left_s));
    across += between(swaying, broken) * surge;

    vec2 on_lip = vec2(across.x, flown_s);
    float rope = swing_as_seen(rope_cells, on_lip, blur);
    float leaning = rope - swing_as_seen(rope_cells, on_lip + vec2(flank_cells / rope_cells.x, 0.0), blur);
    float ropes = rope + strand_gain * swing_as_seen(strand_cells, on_lip, blur);

    vec2 place = vec2(across.y, left_s);
    vec4 grain = vec4(swing_as_seen(streak_cells, place, blur), swing_as_seen(thread_cells, place, blur),
                      swing_as_seen(clot_cells, place, blur), swing_as_seen(spray_cells, place, blur));
    place += vec2(dot(fraying_across, grain.zw), dot(fraying_s, vec4(surge, grain.xyz)));
    float softness = 1.0 - resolved(spray_cells.x * blur); // their fringe is then a blur
    float lumps =
        dot(grain_gains.xy, grain.xy) + dot(grain_gains.zw, grain.zw) * between(grain_by_break_up, broken) +
        packet_gains.x * broken * packets(large_cells * place, softness) * resolved(large_cells.x * blur) +
        packet_gains.y * ramp(lumping, progress) * packets(middling_cells * place, softness) *
            resolved(middling_cells.x * blur);
    return WhiteWater(
        lumps, ropes + surge_gain * broken * surge, leaning, grain.x,
        mix(mean_foam, ramp(foaming, dot(foam_weights, grain)), resolved(streak_cells.x * blur)),
        ramp(aerating, progress + dot(aerating_leads, vec4(ropes, grain.xyz))), broken);
}

// How many times it scatters light that crosses it squarely, in the mean.
float optical_depth(Sheet sheet, float fallen_m) {
    // So much water clouds it once: less as the drops of a thin sheet, than as the lumps of a thick one.
    const vec2 clouding_m = vec2(0.016, 0.022);
    return solid_thickness_m(sheet, fallen_m) /
           between(clouding_m, ramp(thread_and_sheet_m2s, flux_m2s(sheet)));
}

// The water here over its mean. Little water gathers into threads, and much leaves no gaps until it breaks.
// `inside` is the distance from its side, in packets.
float gathered(Sheet sheet, WhiteWater water, float inside) {
    const vec2 rope_gains = vec2(1.7, 1.25);
    const vec2 lump_gains = vec2(1.4, 2.2); // whole, and broken
    const vec2 side = vec2(0.0, 0.9);
    float rope_gain = between(rope_gains, ramp(thread_and_sheet_m2s, flux_m2s(sheet)));
    float lump_gain = between(lump_gains, water.broken);
    // The last term keeps the mean near 1.
    float share = exp(rope_gain * water.ropes + lump_gain * water.lumps -
                      0.13 * (rope_gain * rope_gain + lump_gain * lump_gain));
    float edge = ramp(side, inside * max(1.0 + water.lumps + 0.5 * water.ropes, 0.0));
    return share * edge * edge;
}

// Light wanders among the bubbles, and leaves with the hue that the water has where it is deep. `shaded` is
// from 0 to 1, and lengthens its way.
vec3 white_albedo(Material material, float shaded) {
    const float brightest = 0.88;
    const vec2 path_m = vec2(0.3, 0.7);
    const vec2 most_tints = vec2(0.55, 0.75);
    const float silt_darkening = 0.4;
    vec3 loss = material.light_loss, deep = material.deep_reflectance + 1e-9;
    float way_m = between(path_m, shaded);
    float tint = between(most_tints, shaded) * (1.0 - exp(-way_m * max(loss.r, max(loss.g, loss.b))));
    float dimmed = 1.0 - silt_darkening * (1.0 - exp(-way_m * min(loss.r, min(loss.g, loss.b))));
    return brightest * dimmed * mix(vec3(1.0), deep / max(deep.r, max(deep.g, deep.b)), tint) *
           foam_color_of(material);
}

// `normal` is on the side that is seen, and `buried` from 0 to 1 the share of the sheet that lies before it.
// Packets and ropes stand out into the sun, and thick water between them lies in their shade. Thin water is
// lit from any side.
vec3 white_radiance(Fall fall, Material material, WhiteWater water, float optical, float buried, vec3 normal,
                    vec3 ambient, float sunlit) {
    const vec2 standing_out = vec2(-0.9, 1.25);
    const float rope_relief = 0.5;
    const float flank_relief = 0.9;
    const float burial_relief = -0.7;
    const vec2 sun_by_facing = vec2(0.5, 0.5);
    const float least_sun = 0.25; // that comes through
    const float thin_sun = 0.6;
    const vec2 hollow_shade = vec2(0.88, 0.62); // of the sun, and of the sky
    float thick = 1.0 - exp(-0.5 * optical);
    float sun_side = clamp(4.0 * to_sheet(fall, frame.sun_direction.xyz).z, -1.0, 1.0);
    float shaded =
        thick * fade_out(standing_out, water.lumps + rope_relief * water.ropes +
                                           flank_relief * sun_side * water.leaning + burial_relief * buried);
    float sun =
        mix(thin_sun, max(on_line(sun_by_facing, dot(normal, frame.sun_direction.xyz)), least_sun), thick) *
        (1.0 - hollow_shade.x * shaded * (2.0 - shaded));
    vec3 irradiance = ambient * (1.0 - hollow_shade.y * shaded) +
                      frame.sun_irradiance.rgb * (sunlit * step(0.0, frame.sun_direction.y) * sun);
    return white_albedo(material, shaded) / pi * irradiance + glow_of(material) * thick;
}

#endif
