#version 460
#extension GL_GOOGLE_include_directive : require
// One triangle for each mote, and one instance for each cube. A cube repeats through the world, so a mote
// keeps its place as the camera moves.
#define NO_SPARE_STORAGE_IMAGE
#include "render/passes/caustics/overhead.glsl"
#include "render/passes/motes/motes_shared.glsl"
#include "render/shaderlib/camera.glsl"
#include "render/shaderlib/lattice.glsl"
#include "render/shaderlib/volume.glsl"

layout(location = 0) out vec4 speck;    // its place, and its opacity
layout(location = 1) out vec2 across;   // radii
layout(location = 2) out vec3 clarity;  // of the water before it
layout(location = 3) out vec3 haze;     // which that water adds
layout(location = 4) out vec3 daylight; // the share that reaches it

vec3 chances(ivec2 seed) {
    return vec3(lattice(seed), lattice(seed + ivec2(motes_a_cube, 0)),
                lattice(seed + ivec2(2 * motes_a_cube, 0)));
}

// The share of all motes that a water has.
float mote_share(Material material) {
    const float full_scattering_per_m = 2.0;
    const float thinning = 0.35; // most of what clouds a water is too fine to see
    const vec2 pure_per_m = vec2(1e-4, 4e-3);
    float scattering = scattering_per_m(material);
    return ramp(pure_per_m, scattering) *
           pow(max(scattering, pure_per_m.x) / full_scattering_per_m, thinning);
}

// How far a mote has gone from `home`, `age_s` from the middle of its life.
vec3 wandered(vec3 home, vec3 chance, float age_s) {
    const float eddy_mps = 0.03;
    const float sinking_mps = 0.004;
    const float sway_depth_m = 3.0; // in which the waves' orbits fall by a factor of e
    Overhead water = overhead_at(home.xz);
    float sway = exp(min(home.y - frame.camera_water.x, 0.0) / sway_depth_m);
    return (vec3(water.flow.x, -sinking_mps, water.flow.y) + eddy_mps * (chance - 0.5)) * age_s +
           sway * vec3(water.moved.x, water.height - frame.camera_water.x, water.moved.y);
}

void main() {
    const float life_s = 4.0;                  // divides wave_period_s
    const vec2 fading_age = vec2(0.3, 0.5);    // lives, from the middle
    const float least_side_m = 2.0;            // the sides are powers of two, and divide wave_period_m
    const vec2 fading_reach = vec2(0.35, 0.5); // sides
    const vec2 radii_per_side = vec2(2.5e-4, 8e-4);
    const float blur_m = 1.6e-3; // the lens's aperture, which near motes swell to
    const float least_pixels = 1.0;
    ivec2 seed = ivec2(gl_VertexIndex / 3, gl_InstanceIndex);
    vec3 traits = chances(seed); // rank, size and time of birth
    float lives = looped_time() / life_s + traits.z;
    float age = fract(lives) - 0.5;
    seed.y += 2 * mote_cubes * (1 + (int(lives) & (int(wave_period_s / life_s) - 1)));
    float side_m = least_side_m * float(1 << gl_InstanceIndex);
    vec3 camera = vec3(frame.camera_place_m.x, -relative_height(0.0), frame.camera_place_m.y);
    vec3 home = side_m * (fract(chances(seed) - camera / side_m) - 0.5);
    // A current may carry it out of the cube, and it comes in again on the other side.
    vec3 moved = wandered(home, chances(seed + ivec2(0, mote_cubes)), age * life_s);
    vec3 middle = side_m * (fract((home + moved) / side_m + 0.5) - 0.5);

    Material material = material_of(frame.camera_water.yzw);
    float distance_m = max(length(middle), 1e-3);
    float radius_m = side_m * between(radii_per_side, traits.y * traits.y * traits.y);
    float shown_m = length(vec3(radius_m, blur_m, least_pixels * pixel_span(distance_m)));
    const float fading_rank = 0.1; // of the water's share
    float opacity = radius_m * radius_m / (shown_m * shown_m) * fade_out(fading_age, abs(age)) *
                    fade_out(fading_reach, distance_m / side_m) *
                    fade_out(fading_reach, max(abs(home.x), max(abs(home.y), abs(home.z))) / side_m) *
                    fade_out(1.0 - fading_rank, 1.0, traits.x / max(mote_share(material), 1e-6));
    speck = vec4(middle, opacity);
    clarity = exp(-distance_m * material.view_loss);
    haze = scattered_along(max(frame.camera_water.x, 0.0), middle / distance_m, distance_m, material) +
           glow_of(material) * (1.0 - clarity);
    daylight = exp(min(middle.y - frame.camera_water.x, 0.0) * material.light_loss);
    int corner = gl_VertexIndex % 3;
    across = corner == 0 ? vec2(0.0, 2.0) : vec2(corner == 1 ? sqrt(3.0) : -sqrt(3.0), -1.0);
    vec3 position = middle + relative_from_view(vec3(across * shown_m, 0.0));
    gl_Position = opacity > 0.0 ? clip_from_screen(screen_from_relative(position), ScreenSize) : nowhere;
}
