// What the pixels of a patch share: the water's field, its sea state, and all of each wave but its phase.
#ifndef TARN_RENDER_PATCH_GLSL
#define TARN_RENDER_PATCH_GLSL

#include "render/passes/normals/foam.glsl"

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
    place += frame.gust_offset_m;
    float gust = 0.5 * ground_noise(place, 128.0) + 0.33 * ground_noise(askew(place), 128.0) +
                 0.17 * ground_noise(askew(place), 32.0);
    float breeze = smoothstep(1.0, 6.0, table.wind_mps);
    return mix(mix(0.25, 0.8, breeze), 1.15, smoothstep(0.5, 0.75, gust + 0.12 * breeze));
}

// `apart_x` and `apart_z` are from `rest` to the second, third and fourth pixels' own.
Patch patch_at(Field field, vec2 rest, vec3 apart_x, vec3 apart_z, Footprint footprint, float solid_m) {
    const float finest_cycles = 0.4; // a pixel; a reflection has finer detail than the slope that makes it
    Warp warp = warp_at(rest.x, rest.y);
    Nearby nearby =
        nearby_at(warp.x_x * apart_x + warp.x_z * apart_z, warp.z_x * apart_x + warp.z_z * apart_z);

    Material material = material_of(vec3(field.waters, field.river_share));
    SeaState sea = sea_state_of(field);
    Surf surf = surf_at(sea, rest.x, rest.y);
    float gust = mix(gustiness(rest), 1.0, sea.flowing);
    // Wavelets a few millimetres high follow the gusts as ripples do.
    SeaState shown = sea;
    shown.steepness *= mix(min(gust, 1.0), 1.0, smoothstep(0.04, 0.12, sea.height_m));
    // White water boils, even where it barely moves. Only its slopes show that.
    shown.inverse_peak_length = mix(sea.inverse_peak_length, min(sea.inverse_peak_length, 0.6),
                                    smoothstep(0.1, 0.5, field.white_water));
    shown.steepness *= 1.0 + 1.2 * field.white_water;
    WaveSum waves = meet_the_bed(
        sum_resolved_waves(0, surface_wave_count, shown, rest, footprint, finest_cycles, nearby), surf, sea);
    float exposure = table.ripple_gain * mix(0.5, 1.0, smoothstep(500.0, 5000.0, field.fetch_m));
    shown.steepness =
        sea.steepness * material.look.roughness * gust * mix(exposure, 0.55 + field.white_water, sea.flowing);
    shown.highest_m = 0.1 * max(sea.place.depth_m + waves.y, 0.0);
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
                 max(waves.y + 0.15 * sea.height_m, 0.0),
                 foam_amount(field, sea, waves, surf, place, footprint, solid_m), material.look.foam,
                 field.offshore * (4.0 * surf.height_m), weed_amount(field, sea, material, place),
                 Patterns(material.texture_slot, width_of(footprint)));
}

#endif
