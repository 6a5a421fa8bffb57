// Splashes and wakes, and the decal that a splash projects onto the water.
layout(std140, binding = bind_stir) uniform StirBlock {
    SplashRecord splashes[shown_splashes];
    WakeRecord wakes[simulated_wakes];
};

// A crown that spreads and sinks, and then a jet from the middle. `radii` is from the middle, and `age` from
// 0 to 1. Gives a share of its height.
float splash_profile(float radii, float age) {
    float from_crown = (radii - 0.9 - 1.3 * sqrt(age)) / (0.3 + 0.3 * age);
    float crown = sin(pi * min(1.5 * age, 1.0)) * (1.0 - age) * exp(-from_crown * from_crown);
    float jet = sin(pi * clamp((age - 0.4) / 0.6, 0.0, 1.0));
    return max(crown, jet * jet * exp(-6.0 * radii * radii));
}

// Height, its slopes along x and z, and foam. Where decals overlap, the highest wins.
vec4 splashes_at(vec3 position) {
    vec4 found = vec4(0.0);
    for (int index = 0; index < frame.splash_count; ++index) {
        SplashRecord splash = splashes[index];
        vec3 offset = position - splash.place.xyz;
        vec3 in_box = abs(offset) / vec3(3.5 * splash.place.w, 1.0 + splash.place.w, 3.5 * splash.place.w);
        float fade = smoothstep(1.0, 0.8, max(in_box.x, max(in_box.y, in_box.z)));
        if (fade > 0.0) {
            float radii = length(offset.xz) / splash.place.w + 1e-4;
            float age = splash.age_s / splash.life_s;
            float height_m = fade * splash.height_m * splash_profile(radii, age);
            float rise_m = fade * splash.height_m * splash_profile(radii + 0.05, age) - height_m;
            vec2 slope = offset.xz * rise_m / (0.05 * radii * splash.place.w * splash.place.w);
            found.xyz = height_m > found.x ? vec3(height_m, slope) : found.xyz;
            found.w = max(found.w, fade * (1.0 - age) * smoothstep(1.5 + 1.5 * sqrt(age), 0.9, radii));
        }
    }
    return found;
}

// The ripples fade over this share of their square's side, and the simulation soaks them up there.
float ripple_margin(vec2 share) {
    vec2 inside = min(share, 1.0 - share);
    return smoothstep(0.0, 0.12, min(inside.x, inside.y));
}

float held_above_bed(float height_m, float depth_m) {
    return clamp(height_m, -min(0.9 * max(depth_m, 0.0), stir_bound_m), stir_bound_m);
}
