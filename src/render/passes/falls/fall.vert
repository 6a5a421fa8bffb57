#version 460
#extension GL_GOOGLE_include_directive : require
// A fall: sheets that fly from its lip as thrown water does, and then puffs of mist that rise from its foot.
#include "render/passes/falls/falls.glsl"
#include "render/shaderlib/noise.glsl"

layout(std430) readonly buffer ShownFalls {
    uint shown_falls[];
};

layout(location = 0) out vec3 position;
// A sheet: across from -1 to 1, seconds since the lip, its layer, 0. A puff: across, up, its seed, its
// opacity.
layout(location = 1) out vec4 detail;
layout(location = 2) flat out int is_mist;
layout(location = 3) flat out vec3 own; // half its width, its seed, its water type

const ivec2 quad_corners[6] =
    ivec2[](ivec2(0, 0), ivec2(0, 1), ivec2(1, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1));

const int sheet_quads = sheet_columns * sheet_rows;
const int seed_count = 256;

struct Vertex {
    vec3 position;
    vec4 detail;
};

vec3 side_of(Fall fall) {
    return vec3(-fall.ahead.z, 0.0, fall.ahead.x);
}

Vertex sheet_vertex(Fall fall, float seed, int quad, vec2 corner) {
    const float strands_per_m = 0.7;
    const float layer_shift = 9.0; // strands
    const float edge_slowing = 0.3;
    const float setback_m = 0.3; // it starts within the river
    float half_width_m = 0.5 * fall.width_m;
    float layer = float(quad / sheet_quads);
    vec2 grid = (vec2(quad % sheet_columns, quad % sheet_quads / sheet_columns) + corner) /
                vec2(sheet_columns, sheet_rows);
    float across = 2.0 * grid.x - 1.0;
    float time_s = sheet_overrun * fall.flight_s * grid.y;
    // The middle of a river runs fastest, and its rough lip throws some strands further than others.
    float strand =
        tiling_noise(vec2(across * half_width_m * strands_per_m + layer_shift * layer, seed), seed_count);
    float thrown =
        fall.speed_mps * on_line(sheet_throw_by_layer, layer) * (1.0 - edge_slowing * across * across) +
        strand_throw_mps * strand;
    float spread = 1.0 + on_line(sheet_spread_by_layer, layer) * time_s * time_s;
    return Vertex(fall.lip + side_of(fall) * (across * half_width_m * spread) +
                      fall.ahead * (thrown * time_s - setback_m) -
                      vec3(0.0, 0.5 * gravity * time_s * time_s, 0.0),
                  vec4(across, time_s, layer, 0.0));
}

Vertex puff_vertex(Fall fall, float fall_seed, int puff, vec2 corner) {
    const float life_s = 4.0; // a power of two
    const int period_lives = int(wave_period_s / life_s);
    const vec2 appearing_age = vec2(0.0, 0.1);
    const vec2 misting_drop_m = vec2(1.0, 8.0);
    const float pattern_span = 100.0; // that a puff picks its billows from
    float half_width_m = 0.5 * fall.width_m;
    float life = looped_time() / life_s + float(puff) / float(mist_puffs);
    ivec2 seed = ivec2(puff + 64 * int(fall_seed), int(life) & (period_lives - 1));
    float age = fract(life);
    vec3 chance = vec3(lattice(seed), lattice(seed + ivec2(0, 300)), lattice(seed + ivec2(0, 600)));
    float size_m =
        puff_size_m(fall) * on_line(puff_scale_by_age, age) * on_line(puff_scale_by_chance, chance.z);
    vec3 middle = fall.lip +
                  side_of(fall) * ((2.0 * chance.x - 1.0) * half_width_m * on_line(mist_width_by_age, age)) +
                  fall.ahead * (fall.speed_mps * fall.flight_s + age * size_m * puff_drift * chance.y) +
                  vec3(0.0, age * size_m * chance.z * puff_rise - fall.drop_m, 0.0);
    float opacity = ramp(appearing_age, age) * (1.0 - age) * (1.0 - age) * ramp(misting_drop_m, fall.drop_m);
    return Vertex(middle + relative_from_view(vec3((2.0 * corner - 1.0) * size_m, 0.0)),
                  vec4(2.0 * corner - 1.0, pattern_span * chance.x, opacity));
}

void main() {
    int quad = gl_VertexIndex / 6;
    vec2 corner = vec2(quad_corners[gl_VertexIndex % 6]);
    uint number = shown_falls[gl_InstanceIndex];
    Fall fall = fall_at(number);
    float seed = float((number + 1u) % seed_count);
    own = vec3(0.5 * fall.width_m, seed, float(falls[number].whole_m.w));
    int puff = quad - sheet_layers * sheet_quads;
    is_mist = puff >= 0 ? 1 : 0;
    Vertex vertex = puff < 0 ? sheet_vertex(fall, seed, quad, corner) : puff_vertex(fall, seed, puff, corner);
    position = vertex.position;
    detail = vertex.detail;
    gl_Position = clip_from_screen(screen_from_relative(position), ScreenSize);
}
