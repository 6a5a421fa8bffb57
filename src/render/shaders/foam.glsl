// What floats on the water: foam and algae. Each has an amount, and a pattern that says where it gathers
// first.
layout(binding = bind_foam) uniform sampler2D foam_texture;
layout(binding = bind_algae) uniform sampler2D algae_texture;

struct Cover {
    vec3 albedo;
    float share;
    float bubbles; // in the water beneath, 0 to 1
};

// A repeating texture, at two sizes and askew to each other so that neither's repeat shows.
vec4 pattern(sampler2D image, vec2 place, float size_m) {
    vec2 du = sample_step_u / size_m;
    vec2 dv = sample_step_v / size_m;
    // Halfway between the footprint's two widths, as a sampler without anisotropy blurs to the wider.
    float width = sqrt(max(length(du), length(dv)) *
                       max(min(length(du), length(dv)), 0.25 * max(length(du), length(dv))));
    float level = log2(max(width * float(textureSize(image, 0).x), 1e-3));
    vec2 uv = place / size_m;
    return 0.58 * textureLod(image, uv, level) + 0.42 * textureLod(image, askew(uv) / 8.0, level - 1.8);
}

// The current carries two copies, each fading out before it jumps back. Their blend keeps its contrast.
vec4 carried(sampler2D image, vec2 rest, SeaState sea, float size_m) {
    const float cycle_s = 3.2;
    vec2 place = rest + frame.camera_place_m;
    float age = layer_age(looped_time() / cycle_s, rest.x, rest.y, 1);
    vec2 drift = vec2(sea.place.flow_x, sea.place.flow_z) * cycle_s;
    vec4 first = pattern(image, place - drift * (age - 0.5), size_m);
    vec4 second = pattern(
        image, place - drift * (fract(age + 0.5) - 0.5) + sea.flowing * size_m * vec2(0.37, 0.21), size_m);
    float share = abs(2.0 * age - 1.0);
    vec4 mean = textureLod(image, vec2(0.5), 16.0);
    return mean + (mix(first, second, share) - mean) *
                      mix(1.0, inversesqrt(1.0 - 2.0 * share * (1.0 - share)), sea.flowing);
}

// The share of a pixel where the pattern is above 1 - amount. Detail too fine to see widens the threshold.
float gathered(float pattern_value, float amount, float blur) {
    float spread = 0.5 + 1.45 * (pattern_value - 0.5);
    float softness = mix(0.14, 0.42, blur);
    return smoothstep(-softness, softness, spread + 1.25 * amount - 1.1) * smoothstep(0.0, 0.12, amount);
}

// `solid_m` is how far the straight ray runs under water before it meets the host's scene.
float foam_amount(Field field, SeaState sea, WaveSum waves, Surf surf, vec2 place, float solid_m) {
    float speed = length(field.flow);
    float water_m = field.depth_m + waves.y;
    float patchy = ground_noise(place, 4.0);

    // Whitecaps grow where crests squeeze the surface, in the winds that raise them (Monahan 1980).
    float squeeze = -(waves.x_x + waves.z_z) + 0.25 * waves.y / max(sea.height_m, 0.05);
    float caps = smoothstep(4.5, 12.0, table.wind_mps) * smoothstep(0.15, 0.5, sea.height_m) *
                 smoothstep(0.17, 0.5, squeeze + 0.2 * (ground_noise(askew(place), 32.0) - 0.6));

    // A breaker's face is white, and it leaves a thinning sheet behind.
    float front = smoothstep(0.9, 0.97, surf.age);
    float wake = max(exp(-4.5 * surf.age), front);
    float broken = surf.breaking * (0.2 + 0.12 * patchy + 0.75 * wake);
    float swash =
        sea.surfing * smoothstep(0.09, 0.03, water_m) * smoothstep(0.004, 0.02, water_m) * 0.55 * wake;

    // Moving water leaves a line along banks and around whatever stands in it.
    float stirred = min(0.3 * speed + 1.2 * sea.height_m, 0.7);
    float edge = stirred * (0.35 + 0.5 * patchy) * smoothstep(0.35, 0.0, min(solid_m, field.shore_m + 0.15));
    float flecks = 0.17 * smoothstep(0.3, 1.5, speed);
    float rapids =
        field.white_water *
        (0.8 + 0.3 * patchy + 1.2 * (waves.y_x * field.flow.x + waves.y_z * field.flow.y) / (speed + 0.3));
    return max(max(max(caps, broken), max(swash, edge)), max(flecks, rapids));
}

Cover cover_at(Field field, SeaState sea, WaveSum waves, Surf surf, Material material, vec2 rest,
               float solid_m) {
    vec2 place = rest + frame.camera_place_m;
    float blur = smoothstep(0.03, 0.6, max(length(sample_step_u), length(sample_step_v)));
    float amount = min(material.cover.x * foam_amount(field, sea, waves, surf, place, solid_m), 1.0);
    Cover cover = Cover(vec3(0.0), 0.0, smoothstep(0.15, 1.0, amount));

    float weed = material.cover.y * (1.0 - smoothstep(0.05, 0.4, length(field.flow))) *
                 (1.0 - smoothstep(0.05, 0.2, sea.height_m)) *
                 smoothstep(1.0, 0.0, field.shore_m / (2.0 + 10.0 * ground_noise(askew(place), 16.0))) * 1.5;
    if (weed > 0.0) {
        vec4 algae = carried(algae_texture, rest, sea, 4.0);
        cover.albedo = max(algae.rgb, 0.0);
        cover.share = gathered(algae.a, min(weed, 1.0), blur);
    }
    if (amount > 0.0) {
        // Surf drags its foam up the beach and back.
        vec2 dragged = rest + field.offshore * (4.0 * surf.height_m);
        float lace = carried(foam_texture, dragged, sea, 4.0).r;
        float foam = gathered(lace, amount, blur) * mix(0.55, 1.0, smoothstep(0.1, 0.7, amount));
        vec3 white = vec3(0.82, 0.85, 0.86) * clamp(0.55 + 0.65 * lace, 0.0, 1.0);
        float share = 1.0 - (1.0 - foam) * (1.0 - cover.share);
        cover.albedo = mix(cover.albedo, white, foam / max(share, 1e-4));
        cover.share = share;
    }
    return cover;
}
