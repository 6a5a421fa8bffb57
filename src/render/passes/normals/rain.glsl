#ifndef TARN_RENDER_RAIN_GLSL
#define TARN_RENDER_RAIN_GLSL

#include "render/shaderlib/frame.glsl"
#include "render/shaderlib/noise.glsl"

// The slope at `offset` from where a drop fell, for an `age` from 0 to 1. `fell` is 0 or 1.
vec2 ring_slope(vec2 offset, float age, float fell) {
    const float widest_m = 0.17;
    const float decay_per_m = 28.0; // behind its front
    const float radians_per_m = 170.0;
    const float steepest = 0.6;
    const float core_m = 0.01;
    float behind_m = widest_m * sqrt(age) - length(offset);
    float strength = fell * (1.0 - age) * (1.0 - age) * step(0.0, behind_m) * exp(-decay_per_m * behind_m);
    return steepest * strength * sin(radians_per_m * behind_m) * offset / (length(offset) + core_m);
}

// The slopes of the rings around raindrops, and the variance of those that are finer than `footprint_m`.
vec3 rain_rings(vec2 place, float footprint_m) {
    const float cell_m = 0.5; // a power of two; each holds one ring at a time
    const int layers = 6;
    const vec2 layer_shift = vec2(0.37, 0.61); // cells
    const float drop_hertz = 1.25;
    const float margin = 0.35; // of a cell, which no drop falls in
    const vec2 resolved_footprint_m = vec2(0.012, 0.04);
    const float downpour_variance = 0.012;
    const int period_cells = int(wave_period_m / cell_m);
    const int period_drops = int(wave_period_s * drop_hertz);
    float shown = fade_out(resolved_footprint_m, footprint_m);
    vec2 slope = vec2(0.0);
    for (int layer = 0; layer < layers && frame.rain * shown > 0.0; ++layer) {
        vec2 cells = place / cell_m + layer_shift * float(layer);
        ivec2 cell = (ivec2(floor(cells)) & (period_cells - 1)) + 9000 * layer;
        float life = drop_hertz * looped_time() + lattice(cell);
        ivec2 drop = cell + ivec2(0, 70001) * (int(life) % period_drops + 1);
        vec2 chance = vec2(lattice(drop), lattice(drop + 311));
        vec2 offset = cell_m * (fract(cells) - margin - (1.0 - 2.0 * margin) * chance);
        slope += ring_slope(offset, fract(life), step(lattice(drop + 977), frame.rain));
    }
    return vec3(shown * slope, downpour_variance * frame.rain * (1.0 - shown * shown));
}

#endif
