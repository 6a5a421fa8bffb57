// The slopes of the short waves, from the cascades.
#ifndef TARN_RENDER_FINE_SLOPES_GLSL
#define TARN_RENDER_FINE_SLOPES_GLSL

#include "render/passes/cascades/cascade_warp.glsl"
#include "render/shaderlib/waves.glsl"

uniform texture2DArray cascades;

// The deviation of each band's slopes in a sea, as `wave_height` would give its waves.
vec4 band_deviations(SeaState waves, SeaState ripples) {
    const float usual_spacing = 0.14; // of the table's waves, in e-folds of length
    const float mean_square = 0.55;   // of a sine, and a little more that brings it to Cox and Munk's
    const float part = pow(band_ratio, 1.0 / 3.0);
    vec4 steepness = vec4(vec2(ripples.steepness), vec2(waves.steepness));
    vec4 steepest_by_length =
        vec4(vec2(ripples.highest_m), vec2(waves.highest_m)) * (2.0 * pi * inversesqrt(usual_spacing));
    vec4 variance = vec4(0.0);
    for (int third = 0; third < 3; ++third) {
        vec4 length_m = band_starts_m * (sqrt(part) * (third == 0 ? 1.0 : third == 1 ? part : part * part));
        float per_m = waves.inverse_peak_length;
        vec4 shape = vec4(shape_of(length_m.x, per_m), shape_of(length_m.y, per_m),
                          shape_of(length_m.z, per_m), shape_of(length_m.w, per_m));
        vec4 slope = min(steepness * shape, steepest_by_length / length_m);
        variance += slope * slope;
    }
    return sqrt(variance * (mean_square * log(part)));
}

// The share of the deviation of each band's shorter or longer half that a pixel of this length can show.
vec4 half_resolved(float pixel_m, bool longer) {
    const vec2 fading_cycles = vec2(0.27, 0.6); // of the half's middle, in a pixel
    vec4 middle_m = band_starts_m * (longer ? pow(band_ratio, 0.75) : pow(band_ratio, 0.25));
    float span = fading_cycles.y - fading_cycles.x;
    return clamp(fading_cycles.y / span - pixel_m * (1.0 / (middle_m * span)), 0.0, 1.0);
}

// What is left of their variance is roughness.
float unresolved_variance(vec4 deviations, float pixel_m) {
    vec4 shorter = half_resolved(pixel_m, false), longer = half_resolved(pixel_m, true);
    return dot(deviations * deviations, 1.0 - 0.5 * (shorter * shorter + longer * longer));
}

// Where a band lies, and how much of it shows.
struct Cascade {
    vec2 place;  // sides
    vec2 halves; // the deviations of its shorter and longer slopes
};

vec2 cascade_slope(Cascade cascade, int band, float first_layer, vec2 drift_m, int layer) {
    vec2 place = cascade.place - drift_m / (band_starts_m[band] * float(cascade_cycles)) +
                 layer_shift_sides * float(layer);
    vec4 found = cascade.halves.y > 0.0 ? textureLod(sampler2DArray(cascades, repeating_sampler),
                                                     vec3(place, first_layer + float(band)), 0.0)
                                        : vec4(0.0);
    return cascade.halves.x * found.xy + cascade.halves.y * found.zw;
}

// A current carries the cascades in the same layers as the waves.
vec2 fine_slopes(vec4 deviations, float pixel_m, bool longest_only, float speed_slot, vec2 rest, vec2 flow) {
    const vec4 sides_per_m = 1.0 / (band_starts_m * float(cascade_cycles));
    vec4 u = frame.cascade_x + rest.x * sides_per_m;
    vec4 v = frame.cascade_z + rest.y * sides_per_m;
    vec4 warp_u = warp_sides * undulation(warp_cycles.z * u + warp_cycles.w * v);
    v += warp_sides * undulation(warp_cycles.x * u + warp_cycles.y * v);
    u += warp_u;
    vec4 shorter = deviations * half_resolved(pixel_m, false),
         longer = deviations * half_resolved(pixel_m, true);

    float flowing = flowing_at(length(flow));
    float first_layer = speed_slot * float(cascade_count);
    float first_age = layer_age(table.flow_cycle, rest.x, rest.y, 1);
    vec2 slope = vec2(0.0);
    int layer = flowing < 1.0 ? 0 : 1;
    do {
        float age = layer == 0 ? 0.5 : layer == 1 ? first_age : fract(first_age + 0.5);
        vec2 drift_m = flow * ((age - 0.5) * flow_cycle_s);
        float weight = layer_weight(flowing, age, layer);
        for (int band = longest_only ? cascade_count - 1 : 0; band < cascade_count; ++band) {
            Cascade cascade = Cascade(vec2(u[band], v[band]), vec2(shorter[band], longer[band]));
            slope += weight * cascade_slope(cascade, band, first_layer, drift_m, layer);
        }
    } while (++layer < 3 && flowing > 0.0);
    return slope;
}

#endif
