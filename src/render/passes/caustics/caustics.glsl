// The sun's brightness under waves, with a mean of 1. A point is followed back to where its light entered, in
// small steps through the waves of each length. The light is as much denser as those steps spread the points
// around it.
#ifndef TARN_RENDER_CAUSTICS_GLSL
#define TARN_RENDER_CAUSTICS_GLSL

#include "render/passes/cascades/cascade_warp.glsl"
#include "render/passes/caustics/overhead.glsl"
#include "render/passes/ripples/stirred.glsl"
#include "render/shaderlib/volume.glsl"
#include "render/shaderlib/waves.glsl"

uniform texture2DArray lenses;

const float mottling_power = 1.8;
const vec2 resolved_texels = vec2(2.8, 5.6); // in a wave's length

struct Sunray {
    vec2 entry;
    float brightness;
};

// From where light lands under level water to where it entered, for each metre of depth.
vec2 sun_slant() {
    return sunken_sun().xz / sunken_sun().y;
}

// How far a slope moves where light lands, for each metre of depth: Snell's law, to first order.
float lever_per_m() {
    return 1.0 - max(frame.sun_direction.y, 0.0) / (water_index * sunken_sun().y);
}

// A slanting ray is moved further along its own heading than across it. This is the mean of the two.
float slant_gain() {
    return 1.0 + 0.5 * dot(sun_slant(), sun_slant());
}

// `lens` has slopes, and their derivative's trace and determinant.
Sunray step_back(Sunray ray, vec4 lens, float lever_m) {
    float spread_m = lever_m * slant_gain();
    return Sunray(ray.entry - lever_m * (lens.xy + sun_slant() * dot(sun_slant(), lens.xy)),
                  ray.brightness * max(1.0 - spread_m * (lens.z - spread_m * lens.w), 0.0));
}

Sunray through_ripples(Sunray ray, float lever_m, float blur_m) {
    const int steps = 3;
    const float longest_lever = 10.0;           // cells; by then steep ripples are past their focus
    const vec2 blurring_cells = vec2(0.7, 2.0); // in a texel
    float cell_m = 1.0 / (frame.ripple_square.z * float(textureSize(ripple_image, 0).x));
    float past_focus = lever_m / (longest_lever * cell_m);
    lever_m *= fade_out(blurring_cells, blur_m / cell_m) * inversesqrt(1.0 + past_focus * past_focus);
    int step = 0;
    bool stirred;
    do {
        vec2 half_cell = vec2(0.5 * cell_m, 0.0);
        vec2 west = ripples_at(ray.entry - half_cell).yz, east = ripples_at(ray.entry + half_cell).yz;
        vec2 north = ripples_at(ray.entry - half_cell.yx).yz, south = ripples_at(ray.entry + half_cell.yx).yz;
        mat2 bend = mat2(east - west, south - north) / cell_m;
        vec4 lens = vec4(0.25 * (west + east + north + south), bend[0].x + bend[1].y, determinant(bend));
        ray = step_back(ray, lens, lever_m / float(steps));
        stirred = lens != vec4(0.0);
    } while (++step < steps && stirred);
    return ray;
}

float of_band(vec4 values, int band) {
    return band == 0 ? values.x : band == 1 ? values.y : band == 2 ? values.z : values.w;
}

// A current carries the lenses as it does the cascades. `place` and `drift` are in sides, the last for each
// cycle of the flow.
vec4 lens_at(vec2 place, float lens_layer, vec2 drift, float flowing, float first_age) {
    vec4 sum = vec4(0.0);
    int layer = flowing < 1.0 ? 0 : 1;
    do {
        float age = layer == 0 ? 0.5 : layer == 1 ? first_age : fract(first_age + 0.5);
        float weight = layer_weight(flowing, age, layer);
        vec2 uv = place - drift * (age - 0.5) + layer_shift_sides * float(layer);
        vec4 texel = textureLod(sampler2DArray(lenses, repeating_sampler), vec3(uv, lens_layer), 0.0);
        sum += (texel - 0.5) * vec4(vec3(weight), weight * weight);
    } while (++layer < 3 && flowing > 0.0);
    return sum * lens_ranges;
}

// A lens's power is the deviation of the share by which it squeezes the light; near 1, it is in focus. Past
// their focus, waves only mottle the light, and count for less.
float focusing(float power) {
    return max(power * (1.0 - power * power / (mottling_power * mottling_power)), 0.0) *
           inversesqrt(1.0 + power * power);
}

// Waves too short for a texel would draw the light of the next longer ones into lines. So those are brought
// nearer their focus, and their contrast is taken back afterwards.
float sharpened(float power, float length_texels) {
    const float most_gain = 3.5;
    const float sharp_power = 0.8;
    const vec2 sharpened_texels = vec2(9.0, 17.0);
    return max(power, min(most_gain * power, sharp_power) * fade_out(sharpened_texels, length_texels));
}

// Gives the brightness. `rest` is where the water that the light came through rests.
float through_cascades(vec2 rest, Overhead water, float lever_m, float blur_m) {
    const float longest_step = 0.4; // of power; a longer one could turn the light inside out
    const float unseen_power = 0.015;
    const float half_deviation = sqrt(0.5);
    const float longest_m = band_starts_m.w * pow(band_ratio, 0.75);
    const float to_next = inversesqrt(band_ratio);
    const float contrast_exponent = 0.35; // lines that are sharper than a texel lose some by themselves
    Sunray ray = Sunray(rest, 1.0);
    vec2 variances = vec2(1e-9); // of the brightness, as it is and as it is shown
    float flowing = flowing_at(length(water.flow));
    float first_age = layer_age(table.flow_cycle, ray.entry.x, ray.entry.y, 1);
    float unit_power = 2.0 * pi * half_deviation * slant_gain() * lever_m; // for a slope of 1, and 1 m
    // The longest lenses are often too weak to matter.
    vec4 longer_powers = unit_power * water.bands / (band_starts_m * pow(band_ratio, 0.75));
    vec3 weak_bands = vec3(lessThan(longer_powers.wzy * sqrt(band_ratio), vec3(unseen_power)));
    float skipped = weak_bands.x * (1.0 + weak_bands.y * (1.0 + weak_bands.z));
    int lens = 2 * int(skipped);
    float length_m = longest_m * pow(band_ratio, -skipped);
    float taken = 0.0; // of this lens's power
    bool more;
    do {
        int band = cascade_count - 1 - (lens >> 1);
        float power = max(unit_power * of_band(water.bands, band) / length_m - unseen_power, 0.0);
        float texels = length_m / blur_m;
        vec2 powers =
            vec2(focusing(power), sharpened(focusing(power), texels)) * ramp(resolved_texels, texels);
        float left = powers.y - taken;
        float step = min(left, longest_step);
        float sides_per_m = of_band(1.0 / (band_starts_m * float(cascade_cycles)), band);
        vec2 place =
            vec2(of_band(frame.cascade_x, band), of_band(frame.cascade_z, band)) + ray.entry * sides_per_m;
        vec4 found = lens_at(warped(place), water.speed_slot * float(lens_count) + float(lens),
                             water.flow * (flow_cycle_s * sides_per_m), flowing, first_age);
        float m_per_radian = length_m / (2.0 * pi);
        ray = step_back(ray, found * vec4(m_per_radian, m_per_radian, 1.0, 1.0),
                        step / (half_deviation * slant_gain()));
        bool stays = left > longest_step;
        variances += stays ? vec2(0.0) : powers * powers;
        // The next lens lies where this one would have sent the light without sharpening.
        rest = stays ? rest : mix(rest, ray.entry, powers.x / max(powers.y, 1e-9));
        ray.entry = stays ? ray.entry : rest;
        taken = stays ? taken + step : 0.0;
        lens += stays ? 0 : 1;
        length_m *= stays ? 1.0 : to_next;
        more =
            stays || (lens < lens_count && length_m > resolved_texels.x * blur_m && power < mottling_power);
    } while (more);
    return mix(1.0, ray.brightness, pow(variances.x / variances.y, contrast_exponent));
}

// `depth_m` is a guess, and `blur_m` is what a texel spans there.
float caustics(vec3 position, float depth_m, float blur_m) {
    const float sun_blur_per_m = 0.004; // of depth, as the sun is a disc
    const float brightest = 12.0;
    const float most_contrast = 0.9;            // the waves that are left out light the darkest places
    const float hidden_loss = 3.0;              // optical depths, each way
    const vec2 trusted_depths = vec2(0.5, 1.5); // as multiples of the guess
    Overhead water = overhead_at(position.xz + sun_slant() * depth_m);
    depth_m = clamp(water.height - position.y, trusted_depths.x * depth_m, trusted_depths.y * depth_m);
    bool shows = depth_m > 0.0 && depth_m * water.loss_per_m < hidden_loss && frame.sun_direction.y > 0.0;
    blur_m = shows ? max(blur_m, sun_blur_per_m * depth_m) : out_of_sight_m;
    float lever_m = depth_m * lever_per_m();
    Sunray ray = Sunray(position.xz + sun_slant() * depth_m, 1.0);
    ray = step_back(ray, vec4(water.slope, 0.0, 0.0), lever_m);
    if (has(with_stirring) && frame.ripple_square.z > 0.0) {
        ray = through_ripples(ray, lever_m, blur_m);
    }
    ray.brightness *= through_cascades(ray.entry - water.moved, water, lever_m, blur_m);
    // Light that is scattered on the way down is even.
    return mix(1.0, min(ray.brightness, brightest),
               most_contrast * exp(-depth_m * hiding_share * water.scattering_per_m));
}

#endif
