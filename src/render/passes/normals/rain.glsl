#ifndef TARN_RENDER_RAIN_GLSL
#define TARN_RENDER_RAIN_GLSL

#include "render/shaderlib/frame.glsl"
#include "render/shaderlib/noise.glsl"

// The slopes of the rings around raindrops, and the variance of those that are finer than `footprint_m`.
vec3 rain_rings(vec2 place, float footprint_m) {
    const float cell_m = 0.5; // each holds one ring at a time
    float shown = fade_out(0.012, 0.04, footprint_m);
    vec2 slope = vec2(0.0);
    for (int layer = 0; layer < 6 && frame.rain * shown > 0.0; ++layer) {
        vec2 cells = place / cell_m + vec2(0.37, 0.61) * float(layer);
        ivec2 cell = (ivec2(floor(cells)) & 8191) + 9000 * layer;
        float life = 1.25 * looped_time() + lattice(cell);
        ivec2 drop = cell + ivec2(0, 70001) * (int(life) % 1280 + 1);
        vec2 offset = cell_m * (fract(cells) - 0.35 - 0.3 * vec2(lattice(drop), lattice(drop + 311)));
        float age = fract(life);
        float behind_m = 0.17 * sqrt(age) - length(offset);
        float strength = step(lattice(drop + 977), frame.rain) * (1.0 - age) * (1.0 - age) *
                         step(0.0, behind_m) * exp(-28.0 * behind_m);
        slope += 0.6 * strength * sin(170.0 * behind_m) * offset / (length(offset) + 0.01);
    }
    return vec3(shown * slope, 0.012 * frame.rain * (1.0 - shown * shown));
}

#endif
