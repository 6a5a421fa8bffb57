// Where the wind's waves break, and what they leave. Nothing is stored: a place's height and rise tell how
// high its last wave was, and how long ago that passed.
#ifndef TARN_RENDER_WHITECAPS_GLSL
#define TARN_RENDER_WHITECAPS_GLSL

#include "render/shaderlib/noise.glsl"
#include "render/shaderlib/waves.glsl"
#include "world/waves/foam_life.glsl"

// The share of the water that they cover. Young seas and low ones have fewer.
float whitecap_cover(SeaState sea) {
    const vec2 raising_height_m = vec2(0.15, 0.5);
    const float long_fetch_m = 30000.0;
    return table.whitecap_cover * ramp(raising_height_m, sea.height_m) * (1.0 - sea.flowing) *
           sqrt(min(sea.place.fetch_m / min(long_fetch_m, table.developed_fetch_m), 1.0));
}

// A crest breaks in patches along its length.
float whitecap_bias(vec2 place) {
    const vec2 patch_sizes_m = vec2(16.0, 4.0);
    const vec2 gains = vec2(2.4, 1.8);
    return dot(gains, vec2(ground_noise(askew(place), patch_sizes_m.x),
                           ground_noise(askew(place.yx), patch_sizes_m.y)) -
                          0.5);
}

struct Whitecap {
    float strength; // 0 to 1
    float age;      // turns since it began to spill
    float age_s;
};

// `height_m` is the sea's significant one.
Whitecap whitecap_at(float cover, float bias, WaveSum waves, float height_m) {
    const float mean_steepness = 0.062; // the significant height over the mean length
    const float trail_share = 0.27;     // of the water behind a breaker, that its foam covers in the mean
    const vec2 onset = vec2(-0.6, 1.4);
    const float spilling_turns = 0.09; // ahead of the crest
    height_m = max(height_m, 0.05);
    float rate = sqrt(2.0 * pi * gravity * mean_steepness / height_m);
    vec2 orbit = vec2(waves.y, -waves.y_t / rate) * (4.0 / height_m);
    // Half the square of the envelope has an exponential distribution (Longuet-Higgins 1952).
    float excess = 0.5 * dot(orbit, orbit) + bias + log(max(cover, 1e-6) / trail_share);
    float age = fract(atan(orbit.y, orbit.x + 1e-6) * (0.5 / pi) + spilling_turns);
    return Whitecap(cover > 0.0 ? ramp(onset, excess) : 0.0, age, age * 2.0 * pi / rate);
}

// The amount of foam, in a pixel of `length_m`.
float whitecap_foam(float cover, float bias, WaveSum waves, float height_m, float length_m) {
    const vec2 growing_turns = vec2(0.0, 0.05);
    const vec2 overtaken_turns = vec2(0.75, 1.0);
    const vec2 blurring_heights = vec2(0.8, 1.7); // in a pixel
    const float amount_per_cover = 2.15;          // of thin foam
    Whitecap cap = whitecap_at(cover, bias, waves, height_m);
    float trail = cap.strength * ramp(growing_turns, cap.age) * fade_out(overtaken_turns, cap.age) *
                  min(1.25 * foam_left(cap.age_s, froth_life_s), 1.0);
    return mix(trail, amount_per_cover * cover, ramp(blurring_heights, length_m / max(height_m, 0.05)));
}

// A gale combs old foam into streaks.
float streak_foam(float cover, vec2 place, float length_m) {
    const vec2 combing_cover = vec2(0.02, 0.12);
    const float steps = 4.0; // of a heading's parts, which keeps the waves' period
    const vec2 streak_size_m = vec2(32.0, 2.0);
    const float meander_m = 5.0;
    const float meander_size_m = 16.0;
    const vec2 in_streak = vec2(0.55, 0.95);
    const float most = 0.3;
    const float mean = 0.17;
    const vec2 blurring_m = vec2(1.0, 6.0);
    vec2 along = round(steps * vec2(table.downwind_x, table.downwind_z)) / steps;
    vec2 turned_m = vec2(dot(place, along), place.y * along.x - place.x * along.y);
    turned_m.y += meander_m * ground_noise(place, meander_size_m);
    float streak = ramp(
        in_streak, tiling_noise(turned_m / streak_size_m, int(wave_period_m / (steps * streak_size_m.x))));
    return most * ramp(combing_cover, cover) * mix(streak, mean, ramp(blurring_m, length_m));
}

#endif
