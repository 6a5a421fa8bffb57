#version 460
#extension GL_GOOGLE_include_directive : require
// Darkens the host's ground where a fall's spray reaches it, by blending over it.
#include "render/passes/falls/fall_fragment.glsl"
#include "render/passes/normals/surface.glsl"
#include "render/shaderlib/light.glsl"
#include "render/shaderlib/noise.glsl"
#include "render/shaderlib/scene.glsl"

layout(location = 0) out vec4 color;

// From 0 to 1, for a place in the sheet's axes. The wet ground is a cone that widens from the lip to the
// foot.
float spray_wetness(Fall fall, vec3 place, float span_m) {
    const float reach_at_lip = 0.22; // of that at the foot
    const vec2 drying = vec2(0.45, 1.0);
    const vec2 run_cells_per_m = vec2(1.1, 0.12); // across and down: it dries in the runs that drips leave
    const vec2 raggedness = vec2(0.45, 0.25);
    const float lip_fade_m = 0.3;
    Sheet sheet = fall.sheet;
    float down = clamp(-place.y / sheet.drop_m, 0.0, 1.0);
    float full_m = spray_reach_m(sheet);
    vec3 outside_m = vec3(max(place.x - sheet_high(sheet).x * sqrt(down), -sheet.apron_m - place.x),
                          2.0 * (-sheet.drop_m - place.y), abs(place.z) - sheet.half_width_m);
    float away = length(max(outside_m, 0.0)) / (full_m * mix(reach_at_lip, 1.0, down * (0.4 + 0.6 * down)));
    vec2 cells = run_cells_per_m * vec2(place.z + 0.6 * place.x, place.y) + fall.seed;
    vec2 runs = vec2(tiling_noise(cells, long_period),
                     mix(tiling_noise(3.3 * cells, long_period), 0.5, smoothstep(0.1, 0.3, span_m)));
    return fade_out(drying, away * (1.0 + dot(raggedness, runs))) * smoothstep(0.0, lip_fade_m, -place.y);
}

// The lying water has a steep strip that joins the river to the pool. It shows as a film on the rock.
float on_steep_strip(Sheet sheet, vec3 place) {
    const vec2 clear_of_both_m = vec2(0.3, 0.8);
    return step(abs(place.x), sheet.apron_m) * ramp(clear_of_both_m, min(-place.y, place.y + sheet.drop_m));
}

void main() {
    const float soaked_rock = 0.36; // of its dry radiance
    const float sheen = 0.012;      // the share of the sky that its film mirrors
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float scene_inverse = scene_inverse_depth(pixel);
    uint found = surface_anywhere(pixel);
    if (scene_inverse <= 0.0 || seen_through_water(found)) {
        discard;
    }
    Fall fall = own_fall();
    float view_depth = shows_water(found) ? view_depth_of(found) : 1.0 / scene_inverse;
    vec3 ground = pixel_point(gl_FragCoord.xy, view_depth);
    vec3 place = to_sheet(fall, ground - fall.lip);
    float wet = spray_wetness(fall, place, pixel_span(view_depth)) *
                (shows_water(found) ? on_steep_strip(fall.sheet, place) : 1.0);
    float darkening = 1.0 - soaked_rock / (shows_water(found) ? wet_darkening : 1.0);
    vec4 fog = fog_at(ground);
    // The fog in front of it stays as bright as it was.
    vec3 added = mix(sheen / pi * ambient_at(gl_FragCoord.xy), darkening * fog.rgb, fog.a);
    color = wet * vec4(min(added * frame.pre_exposure, largest_half), darkening);
}
