#version 460
#extension GL_GOOGLE_include_directive : require
// The start of a step: the current carries the ripples, bodies and splashes press on them, and each row is
// transformed.
#define WORK_ACCESS
#include "render/passes/ripples/fourier.glsl"
#include "render/passes/splashes/splash.glsl"
#include "render/shaderlib/field.glsl"

layout(std140) uniform Wakes {
    WakeRecord wakes[simulated_wakes];
};

// Catmull and Rom's spline, as bilinear filtering would flatten ripples within a second.
vec4 spline_weights(float t) {
    return 0.5 * vec4(t * (t * (2.0 - t) - 1.0), 2.0 + t * t * (3.0 * t - 5.0),
                      t * (1.0 + t * (4.0 - 3.0 * t)), t * t * (t - 1.0));
}

vec4 carried_to(ivec2 cell, vec2 flow) {
    vec2 back = -flow * (tick.step_s / tick.cell_m);
    ivec2 from = cell + tick.moved + ivec2(floor(back));
    vec4 across = spline_weights(fract(back.x));
    vec4 down = spline_weights(fract(back.y));
    bool still = flow == vec2(0.0);
    vec4 sum = vec4(0.0);
    for (int tap = still ? 5 : 0; tap < (still ? 6 : 16); ++tap) {
        sum += across[tap & 3] * down[tap >> 2] * state_at(from + ivec2(tap & 3, tap >> 2) - 1);
    }
    return sum;
}

RippleCell pressed(ivec2 cell) {
    const float foam_life_s = 2.5;
    const float margin_decay_per_s = 4.0;
    vec2 place = cell_place(cell);
    Field field = field_at(vec3(place.x, 0.0, place.y));
    vec4 carried = carried_to(cell, field.flow);
    vec2 wave = carried.xy;
    float foam = clamp(carried.z, 0.0, 1.0) * exp(-tick.step_s / foam_life_s);
    float draught_m = 0.0;
    for (int index = 0; index < tick.wake_count; ++index) {
        WakeRecord wake = wakes[index];
        vec2 offset = place - wake.place.xz + wake.course.xy * tick.before_s;
        vec2 along = vec2(dot(offset, wake.course.zw), offset.y * wake.course.z - offset.x * wake.course.w) /
                     wake.size.xy;
        const float level_reach_m = 2.0; // past its draught, a body stirs no water
        float hollow = max(1.0 - dot(along, along), 0.0) *
                       step(abs(wake.place.y - field.level), wake.size.z + level_reach_m);
        draught_m += wake.place.w * hollow * hollow;
        const float most_foam = 0.55;
        const vec2 foaming_speed_mps = vec2(0.4, 4.0);
        const vec2 foaming_hollow = vec2(0.0, 0.5);
        foam = max(foam, most_foam * ramp(foaming_speed_mps, distance(wake.course.xy, field.flow)) *
                             ramp(foaming_hollow, hollow));
    }
    for (int index = 0; index < frame.splash_count; ++index) {
        SplashRecord splash = splashes[index];
        const float crater_radii = 1.2;
        const float least_crater_cells = 1.5;
        // A crater with a rim, of no volume in all. One that is smaller than the cells is spread over them.
        float radius_m = max(crater_radii * splash.place.w, least_crater_cells * tick.cell_m);
        float squared = dot(place - splash.place.xz, place - splash.place.xz) / (radius_m * radius_m);
        const float level_reach_m = 1.0;
        float hit = splash.step == tick.number &&
                            abs(still_place_of(splash).y - field.level) < level_reach_m + splash.place.w
                        ? exp(-squared)
                        : 0.0;
        wave.x -= hit * (1.0 - squared) * splash.height_m * splash.place.w / radius_m;
        const float foam_per_m = 6.0; // of its height
        const float most_foam = 0.9;
        foam = max(foam, min(hit * foam_per_m * splash.height_m, most_foam));
    }
    float margin = 1.0 - ripple_margin((vec2(cell) + 0.5) / float(tick.side));
    float kept =
        field.shore_m > 0.0 && field.depth_m > 0.0 ? exp(-margin_decay_per_s * margin * tick.step_s) : 0.0;
    return RippleCell(wave + vec2(draught_m, 0.0), foam, draught_m, kept, 0.0);
}

void main() {
    int row = int(gl_WorkGroupID.x);
    for (int column = int(gl_LocalInvocationID.x); column < tick.side; column += ripple_threads) {
        RippleCell cell = pressed(ivec2(column, row));
        work[row * tick.side + column] = cell;
        line[column] = cell.wave;
    }
    transform(false);
    for (int column = int(gl_LocalInvocationID.x); column < tick.side; column += ripple_threads) {
        work[row * tick.side + column].wave = line[column];
    }
}
