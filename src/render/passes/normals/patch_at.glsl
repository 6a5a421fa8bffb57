// Works out a Patch from the field, the sea state and the long waves.
#ifndef TARN_RENDER_PATCH_AT_GLSL
#define TARN_RENDER_PATCH_AT_GLSL

#include "render/passes/cascades/fine_slopes.glsl"
#include "render/passes/normals/foam_amount.glsl"
#include "render/passes/normals/patch.glsl"
#include "render/shaderlib/rapids.glsl"

// Where a pixel's ray meets the water.
struct Met {
    vec2 pixel;
    float distance; // view depth
    vec3 position;
    vec2 rest; // of that water
};

Met met_at(ivec2 pixel, uvec2 hit) {
    float distance = 1.0 / max(uintBitsToFloat(hit.y), 1e-30);
    vec3 position = pixel_point(vec2(pixel) + 0.5, distance);
    return Met(vec2(pixel) + 0.5, distance, position, position.xz - unpackHalf2x16(hit.x));
}

// Where the grid steps from one body down to another, it spans a gap that holds no water.
bool lies_on(Met met, Field field) {
    // Past the shore, where a bank or a rock should hide the water's edge.
    float overhang_texels = field.at_cut_edge ? 0.1 : 1.5;
    float leeway_m = table.bound_m + frame.stirred_m +
                     field.texel_m * (level_leeway_texels + length(field.level_slope)) +
                     level_leeway_per_m * met.distance;
    bool washed = met.position.y - field.level + field.depth_m > 0.0 && is_awash(field);
    return abs(met.position.y - field.level) < leeway_m &&
           (field.shore_m > -overhang_texels * field.texel_m || washed);
}

Footprint footprint_at(Met met, Field field) {
    return footprint_of(pixel_ray(met.pixel),
                        pixel_point(met.pixel + vec2(1.0, 0.0), met.distance) - met.position,
                        pixel_point(met.pixel + vec2(0.0, 1.0), met.distance) - met.position,
                        max(length(field.level_slope), least_pixel_pitch));
}

// Ripples come and go with the gusts. A light wind leaves glassy patches between them.
float gustiness(vec2 place) {
    const vec3 octave_sizes_m = vec3(128.0, 128.0, 32.0);
    const vec3 octave_shares = vec3(0.5, 0.33, 0.17);
    const vec2 breeze_mps = vec2(1.0, 6.0);
    const vec2 lull_gains = vec2(0.25, 0.8); // in a calm, and in a breeze
    const float gust_gain = 1.15;
    const vec2 gust_edge = vec2(0.5, 0.75);
    const float breeze_widening = 0.12;
    place += frame.gust_offset_m;
    float gust = octave_shares.x * ground_noise(place, octave_sizes_m.x) +
                 octave_shares.y * ground_noise(askew(place), octave_sizes_m.y) +
                 octave_shares.z * ground_noise(askew(place), octave_sizes_m.z);
    float breeze = ramp(breeze_mps, table.wind_mps);
    return mix(between(lull_gains, breeze), gust_gain, ramp(gust_edge, gust + breeze_widening * breeze));
}

// The sea whose slopes are shown.
SeaState shown_sea(SeaState sea, Field field, float gust) {
    const vec2 steady_height_m = vec2(0.04, 0.12);
    const vec2 boiling_white_water = vec2(0.1, 0.5);
    const float boil_cycles_per_m = 0.6;
    const float boil_steepening = 1.2;
    // Wavelets a few millimetres high follow the gusts as ripples do.
    sea.steepness *= mix(min(gust, 1.0), 1.0, ramp(steady_height_m, sea.height_m));
    // White water boils, even where it barely moves. Only its slopes show that.
    sea.inverse_peak_length = mix(sea.inverse_peak_length, min(sea.inverse_peak_length, boil_cycles_per_m),
                                  ramp(boiling_white_water, field.white_water));
    sea.steepness *= 1.0 + boil_steepening * field.white_water;
    return sea;
}

// The wind ripples still water, and a current ripples itself.
float ripple_strength(Field field, SeaState sea) {
    const vec2 exposing_fetch_m = vec2(500.0, 5000.0);
    const vec2 sheltered_and_exposed = vec2(0.5, 1.0);
    const float smooth_current = 0.55;
    float exposure =
        table.ripple_gain * between(sheltered_and_exposed, ramp(exposing_fetch_m, sea.place.fetch_m));
    return mix(exposure, smooth_current + field.white_water, sea.flowing);
}

const float least_signed = 1e-4; // keeps its sign as a half float

// What does not depend on the long waves. It waits for their sum as half floats, which leaves the registers
// to that.
struct Setting {
    uvec2 kinds;  // two waters, river share, both slots
    uvec2 pixel;  // its length, weed, the depth that it shows, and the level
    uvec2 surf;   // its height, rise and slope
    uint heights; // significant: of the wind's waves, and of all, which is negative on a steep level
    uint level_slope;
    uint flow;
    uint surf_velocity;
    uvec2 bands;
    uint shore_foam; // as FoamSources: steady and swash
    uint whitecaps;  // and their bias
    uint rapids;     // and that for each rise
};

uvec2 stow(vec4 values) {
    return uvec2(packHalf2x16(values.xy), packHalf2x16(values.zw));
}
vec4 take(uvec2 halves) {
    return vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
}

// `spectrum` is the stowed steepness, inverse peak length, highest wave and flowing.
SeaState with_spectrum(SeaState sea, uvec2 spectrum, uint flow) {
    vec4 values = take(spectrum);
    sea.steepness = values.x;
    sea.inverse_peak_length = values.y;
    sea.highest_m = values.z;
    sea.flowing = values.w;
    sea.place.flow_x = unpackHalf2x16(flow).x;
    sea.place.flow_z = unpackHalf2x16(flow).y;
    return sea;
}

Footprint footprint_from(uvec2 spans) {
    return Footprint(unpackHalf2x16(spans.x), unpackHalf2x16(spans.y));
}

// Gives their slope, height and lace, stowed. Waves that a pixel cannot show leave their mean white water.
uvec2 take_in_rapids(inout Field field, uvec2 spans) {
    const float in_trough = 0.45; // of the white water that was baked
    const float on_crest = 1.0;
    const float mean_spilling = 0.3;
    const vec2 clearing_m = vec2(0.0, 0.15); // below the level
    const vec2 boiling_m = vec2(0.04, 0.3);  // of heave
    Rapids rapids = rapids_at(field, 0.0);
    Footprint footprint = footprint_from(spans);
    float shown = fade_out(fading_rapids_m, max(length(footprint.across), length(footprint.down)));
    float spilt = mix(mean_spilling * spilling(vec2(length(rapids.wave), 0.0)), spilling(rapids.wave), shown);
    field.white_water *= mix(1.0, in_trough, shown * ramp(clearing_m, -rapids.wave.x));
    field.white_water = max(field.white_water, max(on_crest * spilt, ramp(boiling_m, rapids.heave_m)));
    return stow(vec4(shown * rapids.slope, shown * rapids.height_m, rapids.lace));
}

// What is worked out before the sea state, and stowed.
struct Groundwork {
    vec2 rest;
    uvec2 spans; // the footprint
    uvec2 rapids;
};

Groundwork groundwork_at(inout Field field, Met met) {
    Footprint footprint = footprint_at(met, field);
    uvec2 spans = stow(clamp(vec4(footprint.across, footprint.down), -largest_half, largest_half));
    return Groundwork(met.rest, spans, has(with_rapids) ? take_in_rapids(field, spans) : uvec2(0u));
}

// In this order, few values wait in registers.
Setting setting_at(Field field, SeaState sea, uvec2 spectrum, float gust, vec2 rest, Footprint footprint,
                   float solid_m, uvec2 rapids_shown) {
    const float highest_ripple = 0.1;                // of the depth
    const float face_pixels = 2.0;                   // a narrower breaker would flicker
    const vec2 fading_surf_lengths = vec2(0.1, 0.3); // in a pixel
    const float steep_level = 0.5;
    const float swash_depth = 0.15; // in surf heights
    Material material = material_of(vec3(field.waters, field.river_share));
    vec2 place = rest + frame.camera_place_m;
    float length_m = min(max(length(footprint.across), length(footprint.down)), largest_half);
    float inshore_m = inshore_span_m(field, footprint);
    Setting made;
    made.kinds =
        stow(vec4(field.waters, field.river_share, both_slots(material.speed_slot, material.texture_slot)));
    made.pixel = stow(vec4(length_m, has(with_algae) ? weed_amount(field, sea, material, place) : 0.0,
                           field.shore_m > 0.0 ? min(field.depth_m, largest_half) : min(field.depth_m, 0.0),
                           clamp(field.level, -largest_half, largest_half)));
    made.level_slope = packHalf2x16(field.level_slope + unpackHalf2x16(rapids_shown.x));
    made.flow = packHalf2x16(field.flow);

    float painted = has(with_paint) ? field.painted_foam : 0.0;
    float gain = material.look.foam * (1.0 + min(painted, 0.0));
    FoamSources foam =
        foam_sources(field, sea, place, length_m, inshore_m, solid_m, unpackHalf2x16(rapids_shown.y).y, gain);
    uint steady_and_gain = packHalf2x16(vec2(max(foam.steady, painted), gain));
    uint caps = packHalf2x16(vec2(foam.whitecaps, foam.whitecap_bias));
    uint rapids = packHalf2x16(vec2(foam.rapids, foam.rapids_per_rise));
    float ripple_steepness = sea.steepness * material.look.roughness * gust * ripple_strength(field, sea);

    Surf surf = surf_at(sea, rest.x, rest.y, face_pixels * length_m);
    float shown_surf = fade_out(fading_surf_lengths, length_m / table.waves[surf_crests].length_m);
    made.surf = stow(vec4(surf.height_m + unpackHalf2x16(rapids_shown.y).x, surf.rise_mps,
                          shown_surf * vec2(surf.slope.x, surf.slope.z)));
    float all_m = max(max(sea.height_m, surf.range_m), least_signed);
    // Live water has no sheet to take the place of a steep level.
    bool is_fall = length(field.level_slope) > steep_level && !is_live_body(field.body);
    made.heights = packHalf2x16(vec2(sea.height_m, is_fall ? -all_m : all_m));
    made.surf_velocity = packHalf2x16(vec2(surf.velocity.x, surf.velocity.z));
    vec2 kept = unpackHalf2x16(steady_and_gain);
    vec2 broken = kept.y * surf_foam(sea, surf, rest + frame.camera_place_m, inshore_m);
    made.shore_foam = packHalf2x16(vec2(max(kept.x, broken.x), broken.y));

    SeaState shown = with_spectrum(sea, spectrum, made.flow);
    vec2 flow = vec2(shown.place.flow_x, shown.place.flow_z);
    SeaState ripples = shown;
    ripples.steepness = ripple_steepness;
    ripples.highest_m = highest_ripple * (max(sea.place.depth_m, 0.0) + swash_depth * sea.surf_m);
    vec4 bands = band_deviations(shown, ripples);
    made.bands = stow(bands);
    // The slot and the flow are disguised, so that a compiler keeps nothing of this for the later call.
    vec2 chop = fine_slopes(bands, length_m, true, speed_slot_of(floor(take(made.kinds).w + fresh_load)),
                            rest, -unpackHalf2x16(made.flow ^ 0x80008000u));
    vec4 kept_foam = take(uvec2(caps, rapids));
    foam = with_chop(FoamSources(0.0, 0.0, kept_foam.x, kept_foam.y, kept_foam.z, kept_foam.w), chop, flow);
    made.whitecaps = packHalf2x16(vec2(foam.whitecaps, foam.whitecap_bias));
    made.rapids = packHalf2x16(vec2(foam.rapids, foam.rapids_per_rise));
    return made;
}

// How much of a crest the sun shines through. A wave thins towards its top, where most comes through.
float thin_crest_m(float rise_m, float height_m) {
    const float base = 0.15; // significant heights below the still level
    const float top = 0.75;  // above that
    const float highest_m = 1.0;
    float share = clamp((rise_m / height_m + base) / top, 0.0, 1.3);
    return top * min(height_m, highest_m / top) * share * share;
}

// `solid_m` is how far the straight ray runs under water before it meets the host's scene.
Patch patch_at(Field field, Groundwork done, SeaState sea, float solid_m) {
    const float finest_cycles = 0.4; // a pixel; a reflection has finer detail than the slope that makes it
    const float foam_drag_s = 0.5;   // of the surf's velocity
    const float least_width = 0.3;   // of a squeezed patch, where a crest would fold
    const vec2 film_m = vec2(-0.02, 0.05);
    const vec2 swash_depths_m = vec2(0.0, 0.5); // in which the depth that is shown includes the swash
    float gust = mix(gustiness(done.rest), 1.0, sea.flowing);
    SeaState shown = shown_sea(sea, field, gust);
    uvec2 spectrum = stow(
        min(vec4(shown.steepness, shown.inverse_peak_length, shown.highest_m, shown.flowing), largest_half));
    Setting setting =
        setting_at(field, sea, spectrum, gust, done.rest, footprint_from(done.spans), solid_m, done.rapids);
    shown = with_spectrum(sea, spectrum, setting.flow);
    WaveSum waves =
        sum_resolved_waves(has(with_motion) ? surface_wave_count : frame.long_wave_count,
                           shortest_long_wave_m, shown, done.rest, footprint_from(done.spans), finest_cycles);

    vec4 pixel = take(setting.pixel);
    vec2 heights = unpackHalf2x16(setting.heights), caps = unpackHalf2x16(setting.whitecaps);
    float capped = whitecap_foam(caps.x, caps.y, waves, heights.x, pixel.x);
    vec4 surf = take(setting.surf);
    vec2 flow = unpackHalf2x16(setting.flow), surge = unpackHalf2x16(setting.surf_velocity);
    sea.place.depth_m = pixel.z;
    sea.height_m = heights.x;
    waves = meet_the_bed(
        waves, Surf(surf.x, Planar(surf.z, surf.w), surf.y, Planar(surge.x, surge.y), 0.0, 0.0, 0.0, 0.0),
        sea);
    vec2 shore = unpackHalf2x16(setting.shore_foam), rapids = unpackHalf2x16(setting.rapids);
    float foam =
        max(foam_amount(FoamSources(shore.x, shore.y, 0.0, 0.0, rapids.x, rapids.y), waves, flow, pixel.z),
            capped);
    // Where long waves squeeze the surface, they steepen it. A film that drains from the sand is smooth.
    float steepening = 1.0 / max(1.0 + waves.x_x + waves.z_z, least_width);
    vec4 bands = take(setting.bands) * (0.5 + 0.5 * steepening) * ramp(film_m, pixel.z + waves.y);
    vec4 kinds = take(setting.kinds);
    vec2 tilt = unpackHalf2x16(setting.level_slope);
    return Patch(bands, tilt + steepening * vec2(waves.y_x, waves.y_z),
                 sign(heights.y) * sqrt(max(waves.lost_variance, least_signed * least_signed)),
                 pixel.z + max(surf.x, 0.0) * fade_out(swash_depths_m, pixel.z), flow, kinds.z,
                 thin_crest_m(waves.y, abs(heights.y)), pixel.x, kinds.xy, kinds.w, pixel.w, foam, pixel.y,
                 -foam_drag_s * surge,
                 vec3(waves.x_t + flow.x, waves.y_t + dot(tilt, flow), waves.z_t + flow.y));
}

#endif
