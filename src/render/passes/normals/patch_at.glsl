// Works out a Patch from the field, the sea state and the long waves.
#ifndef TARN_RENDER_PATCH_AT_GLSL
#define TARN_RENDER_PATCH_AT_GLSL

#include "render/passes/cascades/fine_slopes.glsl"
#include "render/passes/normals/foam_amount.glsl"
#include "render/passes/normals/patch.glsl"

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
    return abs(met.position.y - field.level) < leeway_m && field.shore_m > -overhang_texels * field.texel_m;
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
        table.ripple_gain * between(sheltered_and_exposed, ramp(exposing_fetch_m, field.fetch_m));
    return mix(exposure, smooth_current + field.white_water, sea.flowing);
}

// What does not depend on the long waves. It waits for their sum as half floats, which leaves the registers
// to that.
struct Setting {
    uvec2 kinds; // two waters, river share, both slots
    uvec2 pixel; // its length, weed, the depth that it shows, and the level
    uvec2 surf;  // its height, rise and slope, and the painted foam
    uvec2 sea;   // significant height, depth, and the level's slope
    uvec2 ways;  // the flow, and the way offshore
    uvec2 bands;
    uvec2 foam_levels; // steady, swash, whitecaps, rapids
    uint foam_terms;   // squeeze, rapids_per_rise
};

uvec2 stow(vec4 values) {
    return uvec2(packHalf2x16(values.xy), packHalf2x16(values.zw));
}
vec4 take(uvec2 halves) {
    return vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
}

Setting setting_at(Field field, SeaState sea, SeaState shown, float gust, vec2 rest, Footprint footprint,
                   float solid_m) {
    const float highest_ripple = 0.1; // of the depth
    Material material = material_of(vec3(field.waters, field.river_share));
    vec2 place = rest + frame.camera_place_m;
    float length_m = min(max(length(footprint.across), length(footprint.down)), largest_half);
    Setting made;
    made.kinds =
        stow(vec4(field.waters, field.river_share, both_slots(material.speed_slot, material.texture_slot)));
    made.pixel = stow(vec4(length_m, has(with_algae) ? weed_amount(field, sea, material, place) : 0.0,
                           field.shore_m > 0.0 ? field.depth_m : min(field.depth_m, 0.0),
                           clamp(field.level, -largest_half, largest_half)));
    Surf surf = surf_at(sea, rest.x, rest.y);
    made.surf = stow(vec4(surf.height_m, surf.rise_mps, surf.slope, field.painted_foam));
    made.sea = stow(vec4(sea.height_m, min(sea.place.depth_m, largest_half), field.level_slope));
    made.ways = stow(vec4(field.flow, field.offshore));

    SeaState ripples = shown;
    ripples.steepness = sea.steepness * material.look.roughness * gust * ripple_strength(field, sea);
    ripples.highest_m = highest_ripple * max(sea.place.depth_m + surf.height_m, 0.0);
    vec4 bands = band_deviations(shown, ripples);
    made.bands = stow(bands);

    FoamSources foam = foam_sources(field, sea, surf, place, footprint, solid_m, material.look.foam);
    foam = with_chop(foam, fine_slopes(bands, length_m, true, material.speed_slot, rest, field.flow),
                     field.flow);
    made.foam_levels = stow(vec4(foam.steady, foam.swash, foam.whitecaps, foam.rapids));
    made.foam_terms = packHalf2x16(vec2(foam.squeeze, foam.rapids_per_rise));
    return made;
}

// `solid_m` is how far the straight ray runs under water before it meets the host's scene.
Patch patch_at(Field field, Met met, float solid_m) {
    const float finest_cycles = 0.4;   // a pixel; a reflection has finer detail than the slope that makes it
    const float crest_base = 0.15;     // significant heights below the still level
    const float foam_drag_per_m = 4.0; // of the surf's height
    const float least_width = 0.3;     // of a squeezed patch, where a crest would fold
    Footprint footprint = footprint_at(met, field);
    SeaState sea = sea_state_of(field);
    float gust = mix(gustiness(met.rest), 1.0, sea.flowing);
    SeaState shown = shown_sea(sea, field, gust);
    Setting setting = setting_at(field, sea, shown, gust, met.rest, footprint, solid_m);
    WaveSum waves = sum_resolved_waves(has(with_motion) ? surface_wave_count : frame.long_wave_count,
                                       shortest_long_wave_m, shown, met.rest, footprint, finest_cycles);

    vec4 surf = take(setting.surf), still = take(setting.sea), ways = take(setting.ways);
    sea.place.depth_m = still.y;
    sea.place.offshore_x = ways.z;
    sea.place.offshore_z = ways.w;
    waves = meet_the_bed(waves, Surf(surf.x, surf.z, surf.y, 0.0, 0.0), sea);
    vec4 levels = take(setting.foam_levels);
    vec2 terms = unpackHalf2x16(setting.foam_terms);
    float foam = foam_amount(FoamSources(levels.x, levels.y, levels.z, terms.x, levels.w, terms.y), waves,
                             ways.xy, still.x, still.y);
    foam = has(with_paint) ? max(foam * (1.0 + min(surf.w, 0.0)), surf.w) : foam;
    // Where long waves squeeze the surface, they steepen it.
    float steepening = 1.0 / max(1.0 + waves.x_x + waves.z_z, least_width);
    vec4 bands = take(setting.bands) * (0.5 + 0.5 * steepening);
    vec4 kinds = take(setting.kinds), pixel = take(setting.pixel);
    return Patch(bands, still.zw + steepening * vec2(waves.y_x, waves.y_z),
                 sqrt(max(waves.lost_variance, 0.0)), pixel.z, ways.xy, kinds.z,
                 max(waves.y + crest_base * still.x, 0.0), pixel.x, kinds.xy, kinds.w, pixel.w, foam, pixel.y,
                 ways.zw * (foam_drag_per_m * surf.x),
                 vec3(waves.x_t + ways.x, waves.y_t + dot(still.zw, ways.xy), waves.z_t + ways.y));
}

#endif
