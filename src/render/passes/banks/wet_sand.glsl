// The sand that swash has left.
#ifndef TARN_RENDER_WET_SAND_GLSL
#define TARN_RENDER_WET_SAND_GLSL

#include "render/shaderlib/light.glsl"
#include "render/shaderlib/waves.glsl"

// From 0 to 1. It dries after each wave, but stays damp as far as the highest ones reach.
float swash_wetness(Field field, vec3 position) {
    const int remembered_waves = 3;
    const float drying_s = 14.0;
    const float damp = 0.55;               // all that the highest swash reaches stays this wet
    const vec2 damp_fade = vec2(0.8, 1.1); // of that height
    const float edge_m = 0.015;
    if (!is_awash(field)) {
        return 0.0;
    }
    SeaState sea = sea_state_of(field, position.xz);
    Train now = train_at(surf_crests, 1.0, sea.place, position.x, position.z);
    float highest_m = highest_runup(sea);
    float up_m = position.y - field.level;
    float age = fract(-now.crests.turns);
    float wetness = damp * fade_out(damp_fade, up_m / max(highest_m, 1e-3)) * min(1e2 * highest_m, 1.0);
    for (int wave = 0; wave < remembered_waves; ++wave) {
        float since_s = (age - swash_turning_age + float(wave)) / now.crests.hertz; // its highest
        float reached_m = highest_m * runup_in_set(turned(now.sets.turns + now.sets.hertz * since_s).z);
        float covered = since_s > 0.0 ? fade_out(-edge_m, edge_m, up_m - reached_m) : 0.0;
        wetness =
            max(wetness, min(1e2 * highest_m, 1.0) * covered * mix(damp, 1.0, exp(-since_s / drying_s)));
    }
    return wetness;
}

// Freshly drained sand keeps a film, which mirrors the haze on the horizon. Gives its radiance and its share.
vec4 sand_sheen(float wetness, Field field, vec3 position) {
    const vec2 draining_slope = vec2(0.08, 0.2);
    const float least_run_m = 1.0;
    const vec2 glazed = vec2(0.65, 1.0);
    const float smooth_share = 0.7; // of the sand, between its grains
    const float facing_reflectance = 0.02;
    float slope = abs(position.y - field.level) / max(-field.shore_m, least_run_m);
    float share = smooth_share * ramp(glazed, wetness) * fade_out(draining_slope, slope) *
                  step(field.shore_m, 0.0) *
                  mix(facing_reflectance, 1.0, pow(1.0 - min(abs(normalize(position).y), 0.999), 5.0));
    return share * vec4(fog_at(position).rgb * frame.pre_exposure, 1.0);
}

#endif
