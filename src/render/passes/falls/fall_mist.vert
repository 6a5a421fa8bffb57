#version 460
#extension GL_GOOGLE_include_directive : require
// What a fall's landing throws into the air: bursts of water, and then the mist that lies over them.
#include "render/passes/falls/fall_instance.glsl"
#include "render/shaderlib/lattice.glsl"

layout(location = 3) out vec3 position;
layout(location = 4) out vec4 on_puff;      // across and up from -1 to 1, its seed, its opacity
layout(location = 5) flat out vec4 of_puff; // the world's up on it, its radius, and a burst's age or -1

const float pattern_span = 100.0; // that a puff picks its billows from

struct Life {
    float age; // from 0 to 1
    vec3 chance;
    float right; // its place along the foot, from -1 to 1
};

// `life_s` is a power of two, so that lives repeat with the clock.
Life life_of(Fall fall, int puff, int count, float life_s) {
    const int scatter = 11; // shares no factor with a count
    float lives = looped_time() / life_s + float(puff * scatter % count) / float(count);
    ivec2 name = ivec2(puff + count + 128 * int(fall.seed), int(lives) & (int(wave_period_s / life_s) - 1));
    vec3 chance = vec3(lattice(name), lattice(name + ivec2(0, 1100)), lattice(name + ivec2(0, 2200)));
    return Life(fract(lives), chance, 2.0 * (float(puff) + chance.x) / float(count) - 1.0);
}

struct Puff {
    vec3 middle; // in the sheet's axes
    float radius_m;
    float opacity;
};

// It shoots up from the pool, on either side of the sheet, and sinks back as it tears.
Puff burst(Sheet sheet, Life life) {
    const vec2 radii = vec2(0.35, 1.15); // in puffs of mist
    const vec2 size_by_age = vec2(0.25, 1.0);
    const vec2 layers = vec2(-0.5, 0.9);
    const vec3 thrown = vec3(0.9, 0.75, 0.55); // in its radii: downstream, up and aside
    const float sinking = 0.7;                 // likewise
    const vec2 bursting_mistiness = vec2(0.1, 0.5);
    const vec2 vanishing_age = vec2(0.6, 1.0);
    float slowed = life.age * (2.0 - life.age);
    float radius_m =
        puff_m(sheet) * between(radii, life.chance.z * life.chance.z) * between(size_by_age, slowed);
    float reach_m =
        layer_speed_mps(sheet, between(layers, life.chance.y)) * sqrt(sheet.drop_m / half_gravity);
    vec3 way =
        thrown * vec3(1.0 - life.chance.y, 1.0, life.right) - vec3(0.0, sinking * life.age * life.age, 0.0);
    return Puff(vec3(reach_m, -sheet.drop_m, life.right * sheet.half_width_m) + radius_m * way, radius_m,
                ramp(bursting_mistiness, mistiness(sheet)) * fade_out(vanishing_age, life.age));
}

// Most rolls out from the foot, on the wind that the fall makes. The rest is shed on the way down.
Puff mist(Sheet sheet, Life life, bool is_shed) {
    const vec2 appearing_age = vec2(0.0, 0.12);
    const vec2 size_by_age = vec2(0.5, 1.1);
    const vec2 size_by_chance = vec2(0.7, 1.1);
    const vec3 roll = vec3(1.5, 1.1, 1.0); // in puffs: downstream, up and aside
    const vec2 rolls_downstream = vec2(-0.2, 1.0);
    const float shed_roll = 0.3;
    const vec2 shed_heights = vec2(0.25, 0.6); // of the drop
    const float shed_opacity = 0.4;
    float slowed = life.age * (2.0 - life.age), left = 1.0 - life.age;
    float height_m = is_shed ? sheet.drop_m * between(shed_heights, life.chance.y) * (1.0 - slowed) : 0.0;
    float time_s = sqrt((sheet.drop_m - height_m) / half_gravity);
    vec3 way = is_shed ? vec3(shed_roll, 0.0, life.right)
                       : vec3(between(rolls_downstream, life.chance.y), life.chance.z, life.right);
    return Puff(
        vec3(layer_speed_mps(sheet, 0.0) * time_s, height_m - sheet.drop_m, life.right * sheet.half_width_m) +
            roll * way * (slowed * puff_m(sheet)),
        puff_m(sheet) * between(size_by_age, slowed) * between(size_by_chance, life.chance.z),
        mistiness(sheet) * ramp(appearing_age, life.age) * left * left * (is_shed ? shed_opacity : 1.0));
}

void main() {
    const vec2 burst_and_mist_s = vec2(1.0, 4.0);
    const int shed_one_in = 4;
    const float faintest = 0.004;
    Fall fall = take_fall();
    int number = gl_VertexIndex / 6;
    bool is_burst = number < foot_bursts;
    Life life = is_burst ? life_of(fall, number, foot_bursts, burst_and_mist_s.x)
                         : life_of(fall, number - foot_bursts, mist_puffs, burst_and_mist_s.y);
    Puff puff = is_burst ? burst(fall.sheet, life) : mist(fall.sheet, life, number % shed_one_in == 0);
    vec2 corner = 2.0 * vec2(square_corner(gl_VertexIndex)) - 1.0;
    position =
        fall.lip + from_sheet(fall, puff.middle) + relative_from_view(vec3(corner * puff.radius_m, 0.0));
    on_puff = vec4(corner, pattern_span * life.chance.x + life.age, puff.opacity);
    of_puff = vec4(view_from_relative(vec3(0.0, 1.0, 0.0)).xy, puff.radius_m, is_burst ? life.age : -1.0);
    gl_Position =
        puff.opacity < faintest ? nowhere : clip_from_screen(screen_from_relative(position), ScreenSize);
}
