#version 460
#extension GL_GOOGLE_include_directive : require
// A puff of spray for each plot: from a whitecap, a breaker or a rapid. It looks back at
// the waves of its birth, so nothing is kept from frame to frame.
#define NO_SPARE_STORAGE_IMAGE
#include "render/passes/spray/spray_shared.glsl"
#include "render/shaderlib/rapids.glsl"
#include "render/shaderlib/whitecaps.glsl"

layout(local_size_x = group_size) in;
layout(std430) writeonly buffer Puffs {
    PuffRecord puffs[];
};
layout(std430) buffer PuffDraw {
    DrawArguments puff_draw;
};

const float life_s = 1.6; // divides wave_period_s

struct Puff {
    vec3 start;
    vec3 thrown_mps;
    float weight;   // the share of gravity that it feels
    float radius_m; // at its birth
    float opacity;
};

// Torn from a whitecap's crest, and carried by the wind.
Puff spindrift(SeaState sea, WaveSum waves, vec3 surface, vec4 chance) {
    const vec2 tearing_wind_mps = vec2(least_spraying_wind_mps, 20.0);
    const vec2 fresh_turns = vec2(0.1, 0.16);
    const vec2 wind_shares = vec2(0.35, 0.75);
    const vec2 lift_mps = vec2(1.0, 4.5);
    const vec2 radii_m = vec2(0.4, 1.0);
    const vec2 tearing_strength = vec2(0.6, 1.0);
    const float most_opacity = 0.62;
    Whitecap cap = whitecap_at(whitecap_cover(sea), whitecap_bias(surface.xz + frame.camera_place_m), waves,
                               sea.height_m);
    vec2 blown = table.wind_mps * between(wind_shares, chance.z) * vec2(table.downwind_x, table.downwind_z);
    return Puff(surface, vec3(blown.x, between(lift_mps, chance.w), blown.y), 0.25,
                between(radii_m, chance.w),
                most_opacity * ramp(tearing_strength, cap.strength) * fade_out(fresh_turns, cap.age) *
                    ramp(tearing_wind_mps, table.wind_mps));
}

// A breaker throws its lip ahead, the further the steeper the bed. Against rock, the water goes straight up.
Puff breaker(SeaState sea, Surf surf, Field field, vec3 surface, vec2 heading, float bed_slope, vec4 chance) {
    const vec2 plunging_slope = vec2(0.01, 0.06);
    const vec2 lip_speeds = vec2(0.9, 1.25); // of the wave's, spilling and plunging
    const vec2 lip_lifts = vec2(0.15, 0.6);  // of the speed that a fall from its crest gives
    const vec2 rock_slope = vec2(0.25, 0.6);
    const vec2 rock_reach_m = vec2(2.0, 4.5);
    const vec2 rock_lifts = vec2(0.7, 2.0);
    const vec2 radii = vec2(0.3, 0.55); // of its height
    const vec2 spraying_m = vec2(0.6, 2.0) * least_spraying_surf_m;
    const float wind_share = 0.25;
    float plunging = ramp(plunging_slope, bed_slope);
    float rocky = ramp(rock_slope, bed_slope) * fade_out(rock_reach_m, field.shore_m);
    float height_m = mix(surf.range_m, sea.surf_m, rocky);
    float speed_mps =
        sqrt(gravity * (sea.place.depth_m + 0.5 * surf.range_m)) * between(lip_speeds, plunging * chance.z);
    float lift =
        mix(between(lip_lifts, plunging) * (0.4 + chance.w), between(rock_lifts, chance.w * chance.w), rocky);
    vec2 onward = mix(speed_mps, chance.z, rocky) * heading +
                  wind_share * chance.w * table.wind_mps * vec2(table.downwind_x, table.downwind_z);
    return Puff(surface, vec3(onward.x, lift * sqrt(2.0 * gravity * height_m), onward.y), 0.7,
                height_m * between(radii, chance.z), max(surf.breaking, rocky) * ramp(spraying_m, height_m));
}

// From 0 to 1: a high standing wave tosses drops from its crest.
float tossing(Rapids rapids) {
    const vec2 tossing_m = vec2(0.14, 0.26); // of its amplitude
    const vec2 on_top = vec2(0.7, 1.0);
    return ramp(on_top, spilling(rapids.wave)) * ramp(tossing_m, length(rapids.wave));
}

Puff tossed(float strength, Field field, vec3 surface, vec4 chance) {
    const vec2 lifts_mps = vec2(0.2, 0.75);
    const vec2 radii_m = vec2(0.1, 0.22);
    const float gravity_share = 0.09;
    const float carried_share = 0.08; // of the current
    const float scatter = 0.5;        // of its lift
    const float most_opacity = 0.85;
    float lift_mps = between(lifts_mps, chance.w);
    vec2 onward = carried_share * field.flow + scatter * lift_mps * (chance.zx - 0.5);
    return Puff(surface, vec3(onward.x, lift_mps, onward.y), gravity_share, between(radii_m, chance.z),
                most_opacity * strength);
}

Puff puff_at(vec2 place, float age_s, vec4 chance, bool finest, out float water) {
    const float snapping_turns = 0.12; // a puff this near a crest is born on it
    const float probe_m = 2.0;
    const int long_waves = 12;
    Field field = field_in_layer(place, 0);
    Rapids rapids = rapids_at(field, age_s);
    uint height_and_tossing = packHalf2x16(vec2(rapids.height_m, tossing(rapids)));
    SeaState sea = sea_state_of(field, place);
    sea.place.lead_s -= age_s;
    Train train = train_at(surf_crests, 1.0, sea.place, place.x, place.y);
    vec2 way = vec2(train.crests.gradient.x, train.crests.gradient.z);
    vec2 heading = way * inversesqrt(max(dot(way, way), 1e-12));
    bool on_crest = sea.surf_m > 0.0 && abs(train.crests.turns) < snapping_turns;
    if (on_crest) {
        place -= heading * (train.crests.turns / max(length(way), 1e-3));
        field = field_in_layer(place, 0);
        sea = sea_state_of(field, place);
        sea.place.lead_s -= age_s;
    }
    water = field.waters.x;
    Surf surf = surf_at(sea, place.x, place.y, 0.0);
    WaveSum waves = sum_waves(0, long_waves, sea, place.x, place.y);
    vec3 surface = vec3(place.x + waves.x, field.level + meet_the_bed(waves, surf, sea).y, place.y + waves.z);
    Puff puff = spindrift(sea, waves, surface, chance);
    if (on_crest) {
        // A wall or a rock that stands in deep water is as steep as its depth over its distance.
        float bed_slope =
            max(abs(field.depth_m - field_in_layer(place - probe_m * heading, 0).depth_m) / probe_m,
                field.depth_m / max(field.shore_m, probe_m));
        Puff thrown = breaker(sea, surf, field, surface, heading, bed_slope, chance);
        puff = thrown.opacity > puff.opacity ? thrown : puff;
    }
    puff.opacity *= float((field.body == frame.sea_body || field.body == frame.live_sea_body) && !finest);
    if (has(with_rapids)) {
        vec2 crest = unpackHalf2x16(height_and_tossing);
        Puff thrown = tossed(crest.y, field, surface + vec3(0.0, crest.x, 0.0), chance);
        puff = thrown.opacity > puff.opacity ? thrown : puff;
        water = field.river_share > 0.5 ? field.waters.y : field.waters.x;
    }
    puff.opacity *= is_wet(field) ? min(material_at(water).look.foam, 1.0) : 0.0;
    return puff;
}

void main() {
    const float finest_plot_m = 0.5;
    const float ahead_share = 0.36; // of a square's side
    const vec2 rim = vec2(0.75, 1.0);
    const int seed_span = int(wave_period_m / finest_plot_m);
    const float growth = 1.2;
    const float faintest = 0.01;
    const float seeds = 100.0;
    const float streak_s = 0.12;
    const vec2 appearing = vec2(0.0, 0.08);
    const vec2 vanishing = vec2(0.55, 1.0);
    const vec2 clear_of_lens = vec2(1.5, 4.0); // radii
    // The coarser square is drawn first, as it lies behind.
    int square = spray_squares - 1 - int(gl_GlobalInvocationID.y);
    float plot_m = finest_plot_m * float(1 << 2 * square);
    float side_m = plot_m * float(spray_plots_a_side);
    vec2 middle = ahead_share * side_m * frame.ahead.xz;
    int number = int(gl_GlobalInvocationID.x);
    ivec2 plot = ivec2(floor((frame.camera_place_m + middle) / plot_m)) - spray_plots_a_side / 2 +
                 ivec2(number % spray_plots_a_side, number / spray_plots_a_side);
    ivec2 seed = (plot & (int(wave_period_m / plot_m) - 1)) + ivec2(0, seed_span * square);
    float lives = looped_time() / life_s + lattice(seed);
    float age = fract(lives);
    seed.x += seed_span * (1 + int(lives) % int(wave_period_s / life_s + 0.5));
    vec4 chance = vec4(lattice(seed), lattice(seed + ivec2(0, 9999)), lattice(seed + ivec2(0, 19998)),
                       lattice(seed + ivec2(0, 29997)));
    vec2 place = (vec2(plot) + chance.xy) * plot_m - frame.camera_place_m;
    float age_s = age * life_s;
    float water;
    Puff puff = puff_at(place, age_s, chance, square == 0, water);

    vec3 fallen = vec3(0.0, puff.weight * gravity * age_s, 0.0);
    vec3 centre = puff.start + (puff.thrown_mps - 0.5 * fallen) * age_s;
    float radius_m = puff.radius_m * (1.0 + growth * age);
    vec2 out_share = abs(place - middle) / (0.5 * side_m);
    float opacity = puff.opacity * ramp(appearing, age) * fade_out(vanishing, age) *
                    fade_out(rim, max(out_share.x, out_share.y)) *
                    ramp(clear_of_lens, length(centre) / max(radius_m, 1e-3));
    vec2 streak = streak_s * view_from_relative(puff.thrown_mps - fallen).xy;
    bool shows = opacity > faintest && view_from_relative(centre).z < radius_m;
    uint entry = gl_GlobalInvocationID.y * uint(spray_plots) + gl_GlobalInvocationID.x;
    puffs[entry] = PuffRecord(vec4(centre, shows ? radius_m : 0.0), packHalf2x16(streak),
                              packHalf2x16(vec2(opacity, age)), seeds * chance.x, water);
    if (shows) {
        atomicMax(puff_draw.vertices, 3u * entry + 3u);
    }
}
