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

void main() {
    int quad = gl_VertexIndex / 6;
    vec2 corner = vec2(quad_corners[gl_VertexIndex % 6]);
    uint number = shown_falls[gl_InstanceIndex];
    Fall fall = fall_at(number);
    vec3 side = vec3(-fall.ahead.z, 0.0, fall.ahead.x);
    float half_width_m = 0.5 * fall.width_m;
    float fall_seed = float((number + 1u) % 256u);
    own = vec3(half_width_m, fall_seed, float(falls[number].whole_m.w));
    const int sheet_quads = sheet_columns * sheet_rows;
    is_mist = quad >= sheet_layers * sheet_quads ? 1 : 0;
    if (is_mist == 0) {
        float layer = float(quad / sheet_quads);
        vec2 grid = (vec2(quad % sheet_columns, quad % sheet_quads / sheet_columns) + corner) /
                    vec2(sheet_columns, sheet_rows);
        float across = 2.0 * grid.x - 1.0;
        float time_s = 1.03 * fall.flight_s * grid.y;
        // The middle of a river runs fastest, and its rough lip throws some strands further than others.
        float strand = tiling_noise(vec2(across * half_width_m * 0.7 + 9.0 * layer, fall_seed), 256);
        float thrown = fall.speed_mps * (0.75 + 0.2 * layer) * (1.0 - 0.3 * across * across) + 0.5 * strand;
        position = fall.lip +
                   side * (across * half_width_m * (1.0 + (0.03 + 0.06 * layer) * time_s * time_s)) +
                   fall.ahead * (thrown * time_s - 0.3) - vec3(0.0, 0.5 * gravity * time_s * time_s, 0.0);
        detail = vec4(across, time_s, layer, 0.0);
    } else {
        int puff = quad - sheet_layers * sheet_quads;
        float life = looped_time() / 4.0 + float(puff) / float(mist_puffs);
        ivec2 seed = ivec2(puff + 64 * int(fall_seed), int(life) & 255);
        float age = fract(life);
        vec3 chance = vec3(lattice(seed), lattice(seed + ivec2(0, 300)), lattice(seed + ivec2(0, 600)));
        float size_m = puff_size_m(fall) * (0.5 + 1.1 * age) * (0.7 + 0.6 * chance.z);
        vec3 middle = fall.lip + side * ((2.0 * chance.x - 1.0) * half_width_m * (0.9 + 0.6 * age)) +
                      fall.ahead * (fall.speed_mps * fall.flight_s + age * size_m * 2.0 * chance.y) +
                      vec3(0.0, age * size_m * chance.z * 1.3 - fall.drop_m, 0.0);
        position = middle + relative_from_view(vec3((2.0 * corner - 1.0) * size_m, 0.0));
        detail =
            vec4(2.0 * corner - 1.0, 100.0 * chance.x,
                 smoothstep(0.0, 0.1, age) * (1.0 - age) * (1.0 - age) * smoothstep(1.0, 8.0, fall.drop_m));
    }
    gl_Position = clip_from_screen(screen_from_relative(position), ScreenSize);
}
