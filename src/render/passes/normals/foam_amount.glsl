// How much foam and algae the water has at a place.
#ifndef TARN_RENDER_FOAM_AMOUNT_GLSL
#define TARN_RENDER_FOAM_AMOUNT_GLSL

#include "render/passes/normals/patch.glsl"
#include "render/shaderlib/whitecaps.glsl"

// What the foam at a place depends on, besides the long waves.
struct FoamSources {
    float steady;
    float swash;
    float whitecaps; // their cover
    float whitecap_bias;
    float rapids;
    float rapids_per_rise; // for each m/s that the current climbs a wave
};

// Moving water leaves a line along banks and around whatever stands in it.
float edge_foam(Field field, SeaState sea, float speed, float patchy, float solid_m) {
    const float gain_per_mps = 0.3;
    const float gain_per_wave_m = 1.2;
    const float most = 0.7;
    const vec2 share_by_patch = vec2(0.35, 0.5);
    const float shore_setback_m = 0.15;
    float stirred = min(gain_per_mps * speed + gain_per_wave_m * sea.height_m, most);
    return stirred * on_line(share_by_patch, patchy) *
           fade_out(0.0, edge_foam_m, min(solid_m, field.shore_m + shore_setback_m));
}

// A current gathers old foam in lanes that follow its banks. `lace` is what white water upstream has added.
float fleck_foam(Field field, float speed, vec2 place, float lace) {
    const float lanes_per_m = 0.8;
    const float wander_lanes = 1.5;
    const float wander_size_m = 16.0;
    const vec2 in_lane = vec2(0.45, 0.9);
    const vec2 gathering_speed_mps = vec2(0.2, 1.2);
    const float most = 0.15;
    const vec2 lace_by_lane = vec2(0.36, 0.2);
    float across = lanes_per_m * field.shore_m + wander_lanes * ground_noise(place, wander_size_m);
    float lane = tiling_noise(vec2(across, 0.0), long_period);
    return max(most * ramp(gathering_speed_mps, speed) * ramp(in_lane, lane),
               lace * on_line(lace_by_lane, lane));
}

// It is thickest on the slopes that face upstream.
vec2 rapids_sources(Field field, float speed, float patchy) {
    const vec2 share_by_white_water = vec2(0.6, 0.4);
    const vec2 gain_by_patch = vec2(0.8, 0.3);
    const float gain_per_slope = 2.0;
    const float slack_mps = 0.3; // slower water has no clear upstream
    return field.white_water * on_line(share_by_white_water, field.white_water) *
           vec2(on_line(gain_by_patch, patchy), gain_per_slope / (speed + slack_mps));
}

const float foam_patch_size_m = 4.0;

// What a pixel spans towards the shore.
float inshore_span_m(Field field, Footprint footprint) {
    return abs(dot(footprint.across, field.offshore)) + abs(dot(footprint.down, field.offshore));
}

// All but the surf's. `solid_m` is how far the straight ray runs under water before it meets the host's
// scene.
FoamSources foam_sources(Field field, SeaState sea, vec2 place, float length_m, float inshore_m,
                         float solid_m, float lace, float gain) {
    const vec2 washing_m = vec2(0.0, 0.3); // of surf, whose swash has its own edge
    float speed = length(field.flow);
    float patchy = ground_noise(place, foam_patch_size_m);
    // Lines narrower than a pixel would flicker.
    float edge = edge_foam(field, sea, speed, patchy, solid_m) * fade_out(fine_detail_pixel_m, inshore_m) *
                 (1.0 - ramp(washing_m, sea.surf_m) * fade_out(washing_m, sea.place.depth_m));
    vec2 caps = vec2(gain * whitecap_cover(sea), whitecap_bias(place));
    float steady =
        max(gain * max(edge, fleck_foam(field, speed, place, lace)), streak_foam(caps.x, place, length_m));
    vec2 rapids = gain * rapids_sources(field, speed, patchy);
    return FoamSources(steady, 0.0, caps.x, caps.y, rapids.x, rapids.y);
}

// A breaker's face is white, and it leaves a thinning sheet behind. Both blur to their mean far off.
float breaker_wake(SeaState sea, Surf surf, float patchy, float inshore_m) {
    const vec2 face_turns = vec2(0.95, 0.985);
    const float face_pixels = 4.0;
    const float ragged_turns = 0.05;
    const vec2 gain_by_patch = vec2(0.62, 0.6);
    const float mean = 0.3;
    const vec2 blurring_turns = vec2(0.05, 0.26);
    const float least_depth_m = 0.3;
    float hertz = table.waves[surf_crests].hertz;
    float blur = inshore_m * hertz * inversesqrt(gravity * max(sea.place.depth_m, least_depth_m)); // turns
    float front =
        smoothstep(face_turns.x - face_pixels * blur, face_turns.y, surf.age + ragged_turns * (patchy - 0.5));
    return mix(max(foam_left(surf.age / hertz, froth_life_s), front) * on_line(gain_by_patch, patchy), mean,
               ramp(blurring_turns, blur));
}

// That of broken waves, and the most that the edge of their swash has.
vec2 surf_foam(SeaState sea, Surf surf, vec2 place, float inshore_m) {
    const vec2 lasting_by_patch = vec2(0.06, 0.14);
    const float wake_gain = 0.88;
    const float ashore_m = -0.01;
    const float shore_pixels = 3.0;
    const float foamy_swash = 0.85;
    const vec2 draining_runups = vec2(0.3, 1.6);
    const float most_at_edge = 0.8;
    const vec2 lapping_m = vec2(0.0, 0.2);
    const vec2 uprush_turns = vec2(0.3, 0.6);
    float lines = fade_out(fine_detail_pixel_m, inshore_m);
    float patchy = ground_noise(place, foam_patch_size_m);
    float broken = surf.breaking * (on_line(lasting_by_patch, patchy) +
                                    wake_gain * breaker_wake(sea, surf, patchy, inshore_m));
    // Swash carries it up the sand and leaves it there. Far off, foam that its edge cuts would flicker.
    broken *= mix(1.0, lines * foamy_swash * min(1e3 * surf.runup_m, 1.0),
                  fade_out(ashore_m, shore_pixels * inshore_m, sea.place.shore_m)) *
              fade_out(draining_runups, -sea.place.depth_m / max(surf.runup_m, 1e-3));
    return vec2(broken,
                lines * most_at_edge * ramp(lapping_m, sea.surf_m) * fade_out(uprush_turns, surf.age));
}

// `chop` is the slope of the longest cascade.
FoamSources with_chop(FoamSources sources, vec2 chop, vec2 flow) {
    const float front_bias = 3.0; // for each unit of slope, as short waves spill down their fronts
    sources.whitecap_bias -= front_bias * dot(chop, frame.downwind);
    sources.rapids += sources.rapids_per_rise * dot(chop, flow);
    return sources;
}

// All but the whitecaps. `depth_m` is the still water's.
float foam_amount(FoamSources sources, WaveSum waves, vec2 flow, float depth_m) {
    const vec2 lip_appearing_m = vec2(0.0, 0.004); // the depth of the sheet that runs up a beach
    const vec2 lip_vanishing_m = vec2(0.03, 0.09);
    const vec2 draining_depth_m = vec2(0.3, 0.8);
    const vec2 drained_share = vec2(0.25, 0.5); // of it
    const float most_drained = 0.55;
    float lip = fade_out(lip_vanishing_m, depth_m + waves.y) * ramp(lip_appearing_m, depth_m + waves.y);
    float rapids = sources.rapids + sources.rapids_per_rise * dot(vec2(waves.y_x, waves.y_z), flow);
    // A trough that drains the bed leaves it in lace.
    float drained = most_drained * ramp(draining_depth_m, depth_m) *
                    fade_out(drained_share * depth_m + vec2(0.0, 1e-3), depth_m + waves.y);
    return max(max(sources.steady, sources.swash * lip), max(rapids, drained));
}

// From 0 to 1. It grows in a belt along calm shores.
float weed_amount(Field field, SeaState sea, Material material, vec2 place) {
    const vec2 clearing_speed_mps = vec2(0.05, 0.4);
    const vec2 clearing_height_m = vec2(0.05, 0.2);
    const vec2 belt_m_by_noise = vec2(2.0, 10.0);
    const float bay_size_m = 16.0;
    const float gain = 1.5;
    float belt_m = on_line(belt_m_by_noise, ground_noise(askew(place), bay_size_m));
    return min(material.look.algae * fade_out(clearing_speed_mps, length(field.flow)) *
                   fade_out(clearing_height_m, sea.height_m) * fade_out(0.0, 1.0, field.shore_m / belt_m) *
                   gain,
               1.0);
}

#endif
