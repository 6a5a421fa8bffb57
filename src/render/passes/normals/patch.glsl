// What the pixels of a patch share: the water's field, its sea state, and all of each wave but its phase.
#ifndef TARN_RENDER_PATCH_GLSL
#define TARN_RENDER_PATCH_GLSL

#include "render/passes/normals/foam.glsl"
#include "render/passes/normals/foam_amount.glsl"

struct Patch {
    vec4 slope_x; // for each pixel
    vec4 slope_z;
    float lost_variance;
    vec2 moved; // by the waves
    vec3 velocity;
    float crest_m;
    float foam;
    float foam_gain;
    vec2 foam_drag;
    float weed;
    Patterns patterns;
};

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

// `apart_x` and `apart_z` are from `rest` to the second, third and fourth pixels' own.
Patch patch_at(Field field, vec2 rest, vec3 apart_x, vec3 apart_z, Footprint footprint, float solid_m) {
    const float finest_cycles = 0.4;   // a pixel; a reflection has finer detail than the slope that makes it
    const float highest_ripple = 0.1;  // of the depth
    const float crest_base = 0.15;     // significant heights below the still level
    const float foam_drag_per_m = 4.0; // of the surf's height
    Warp warp = warp_at(rest.x, rest.y);
    Nearby nearby =
        nearby_at(warp.x_x * apart_x + warp.x_z * apart_z, warp.z_x * apart_x + warp.z_z * apart_z);

    Material material = material_of(vec3(field.waters, field.river_share));
    SeaState sea = sea_state_of(field);
    Surf surf = surf_at(sea, rest.x, rest.y);
    float gust = mix(gustiness(rest), 1.0, sea.flowing);
    SeaState shown = shown_sea(sea, field, gust);
    WaveSum waves = meet_the_bed(
        sum_resolved_waves(0, surface_wave_count, shown, rest, footprint, finest_cycles, nearby), surf, sea);
    shown.steepness = sea.steepness * material.look.roughness * gust * ripple_strength(field, sea);
    shown.highest_m = highest_ripple * max(sea.place.depth_m + waves.y, 0.0);
    WaveSum ripples =
        sum_resolved_waves(surface_wave_count, wave_count, shown, rest, footprint, finest_cycles, nearby);

    vec4 y_x = waves.y_x + ripples.y_x + vec4(0.0, nearby.slope_x * warp.x_x + nearby.slope_z * warp.z_x);
    vec4 y_z = waves.y_z + ripples.y_z + vec4(0.0, nearby.slope_x * warp.x_z + nearby.slope_z * warp.z_z);
    Planar along_x = undo_stretch(waves, 1.0, 0.0);
    Planar along_z = undo_stretch(waves, 0.0, 1.0);
    vec2 place = rest + frame.camera_place_m;
    return Patch(field.level_slope.x + along_x.x * y_x + along_z.x * y_z,
                 field.level_slope.y + along_x.z * y_x + along_z.z * y_z,
                 waves.lost_variance + ripples.lost_variance + nearby.variance, vec2(waves.x, waves.z),
                 vec3(waves.x_t + field.flow.x, waves.y_t + dot(field.level_slope, field.flow),
                      waves.z_t + field.flow.y),
                 max(waves.y + crest_base * sea.height_m, 0.0),
                 foam_amount(field, sea, waves, surf, place, footprint, solid_m), material.look.foam,
                 field.offshore * (foam_drag_per_m * surf.height_m), weed_amount(field, sea, material, place),
                 Patterns(material.texture_slot, width_of(footprint)));
}

#endif
