// What floats on the water: foam and algae. Each has an amount, and a pattern that says where it gathers
// first.
#ifndef TARN_RENDER_FOAM_GLSL
#define TARN_RENDER_FOAM_GLSL

#include "render/shaderlib/noise.glsl"
#include "render/shaderlib/waves.glsl"

uniform texture2D foam_texture;
uniform texture2D algae_texture;
uniform texture2DArray water_textures; // foam and algae for each slot

// How the patterns are sampled at one pixel.
struct Patterns {
    float slot;    // of the water being shaded
    float width_m; // of the pixel on the water
};

float foam_pattern(Patterns patterns, vec2 uv, float level) {
    return has(with_water_textures) ? textureLod(sampler2DArray(water_textures, repeating_sampler),
                                                 vec3(uv, 2.0 * patterns.slot), level)
                                          .r
                                    : textureLod(repeating(foam_texture), uv, level).r;
}
vec4 algae_pattern(Patterns patterns, vec2 uv, float level) {
    return has(with_water_textures) ? textureLod(sampler2DArray(water_textures, repeating_sampler),
                                                 vec3(uv, 2.0 * patterns.slot + 1.0), level)
                                    : textureLod(repeating(algae_texture), uv, level);
}

struct Cover {
    vec3 albedo;
    float share;
    float bubbles; // in the water beneath, 0 to 1
};

const float cover_size_m = 4.0; // of either texture
const float cover_cycle_s = 3.2;

// Halfway between the footprint's two widths, as a sampler without anisotropy blurs to the wider.
float width_of(Footprint footprint) {
    float wide = max(length(footprint.across), length(footprint.down));
    return sqrt(wide * max(min(length(footprint.across), length(footprint.down)), 0.12 * wide));
}

float mip_level(Patterns patterns, int own_side) {
    int side = has(with_water_textures) ? textureSize(water_textures, 0).x : own_side;
    return log2(max(patterns.width_m * float(side) / cover_size_m, 1e-3));
}

// One layer lies still, and the current carries three more, each fading out before it jumps back. Their
// shares and the squares of their shares have constant sums, so nothing pulses. Gives a place and a share.
vec3 carried(vec2 rest, vec2 flow, int layer) {
    float moving = smoothstep(0.01, 0.08, length(flow));
    float age = fract(looped_time() / cover_cycle_s + float(layer) / 3.0);
    vec2 place = rest + frame.camera_place_m + float(layer) * vec2(11.5, 6.9);
    return layer == 0 ? vec3(place, 1.0 - moving)
                      : vec3(place - flow * (cover_cycle_s * (age - 0.5)),
                             moving * (1.0 - cos(2.0 * pi * age)) / 3.0);
}

// The first and last layers that have a share.
ivec2 carriers(vec2 flow) {
    return ivec2(length(flow) < 0.08 ? 0 : 1, length(flow) > 0.01 ? 3 : 0);
}

// Stretches the pattern along one of six headings. Its entries are in 64ths, which keeps the waves' period.
mat2 streak_axes(float heading, float stretch) {
    vec2 along = vec2(cos(heading * pi / 6.0), sin(heading * pi / 6.0));
    vec4 rows = round(64.0 * vec4(along / stretch, -along.y, along.x)) / 64.0;
    return mat2(rows.xz, rows.yw);
}

// The opacity of foam that covers `amount` of the water: strands first, then lace, then a sheet with holes.
float lace(Patterns patterns, vec2 uv, float amount, float level) {
    float strands = foam_pattern(patterns, uv, level);
    float bubbles =
        mix(foam_pattern(patterns, askew(uv) * 2.0, level + 2.2), 0.5, smoothstep(1.0, 3.5, level));
    float thickness = strands + 0.45 * (bubbles - 0.5) + 1.25 * amount - 1.0;
    float sharp = smoothstep(-0.02, 0.26 + 0.7 * amount, thickness) * (0.75 + 0.25 * bubbles) *
                  smoothstep(0.0, 0.02, amount);
    // Strands finer than a pixel leave only their mean.
    return mix(sharp, amount * (0.6 + 0.35 * amount), smoothstep(2.0, 6.0, level));
}

// Layers and headings split the amount so that together they leave 1 - amount of the water bare.
// Gives the opacity, and from 0 to 1 how the water wells up under it.
vec2 foam_opacity(Patterns patterns, vec2 rest, vec2 flow, float amount) {
    float level = mip_level(patterns, textureSize(foam_texture, 0).x);
    float heading = atan(flow.y, flow.x + 1e-9) * 6.0 / pi;
    float second = smoothstep(0.3, 0.7, fract(heading));
    float bare = 1.0;
    float boil = 0.0;
    ivec2 layers = carriers(flow);
    int layer = layers.x;
    do {
        vec3 place = carried(rest, flow, layer);
        vec2 uv = place.xy / cover_size_m;
        float rafts = foam_pattern(patterns, askew(uv) / 16.0, max(level - 2.8, 2.0));
        float density =
            -log(1.0 - 0.985 * amount) * place.z * mix(3.0 * rafts * rafts, 1.0, 0.1 + 0.5 * amount);
        boil += place.z * rafts;
        uv += 0.06 * rafts; // hides the texture's repeats
        int side = layer == 0 || second == 1.0 ? 1 : 0;
        do {
            float share = layer == 0 ? 1.0 : abs(float(1 - side) - second);
            mat2 axes =
                layer == 0 ? mat2(1.0) : 1.5 * streak_axes(mod(floor(heading) + float(side), 6.0), 2.4);
            bare *= 1.0 - lace(patterns, axes * uv, 1.0 - exp(-density * share), level);
        } while (++side < 2 && second > 0.0);
    } while (++layer <= layers.y);
    return vec2(1.0 - bare, boil);
}

// Its colour, and the share of the pixel that it covers.
vec4 algae_at(Patterns patterns, vec2 place, float amount) {
    float level = mip_level(patterns, textureSize(algae_texture, 0).x);
    vec4 fine = algae_pattern(patterns, place / cover_size_m, level);
    vec4 broad = algae_pattern(patterns, askew(place) / (8.0 * cover_size_m), level - 1.8);
    float softness = mix(0.2, 0.45, smoothstep(1.0, 5.0, level));
    float thickness = 0.75 * fine.a + 0.65 * broad.a + 1.25 * amount - 1.3;
    return vec4(mix(fine.rgb, broad.rgb, 0.5),
                smoothstep(-softness, softness, thickness) * smoothstep(0.0, 0.12, amount));
}

// `solid_m` is how far the straight ray runs under water before it meets the host's scene.
float foam_amount(Field field, SeaState sea, WaveSum waves, Surf surf, vec2 place, Footprint footprint,
                  float solid_m) {
    float speed = length(field.flow);
    float water_m = field.depth_m + waves.y;
    float patchy = ground_noise(place, 4.0);

    // Whitecaps grow where crests squeeze the surface, in the winds that raise them (Monahan 1980).
    float squeeze = -(waves.x_x + waves.z_z) + 0.25 * waves.y / max(sea.height_m, 0.05);
    float caps = smoothstep(4.5, 12.0, table.wind_mps) * smoothstep(0.15, 0.5, sea.height_m) *
                 smoothstep(0.17, 0.5, squeeze + 0.2 * (ground_noise(askew(place), 32.0) - 0.6));

    // A breaker's face is white, and it leaves a thinning sheet behind. Both blur to their mean far off.
    float inshore_m = abs(dot(footprint.across, field.offshore)) + abs(dot(footprint.down, field.offshore));
    float blur = inshore_m * table.surf_hertz * 1.75 * inversesqrt(max(field.shore_m, 0.0) + 1.5); // turns
    float front = smoothstep(0.88 - blur, 0.96, surf.age);
    float wake = mix(max(exp(-3.5 * surf.age), front), 0.36, smoothstep(0.08, 0.36, blur));
    float broken = surf.breaking * (0.12 + 0.12 * patchy + 0.85 * wake);
    float swash =
        sea.surfing * fade_out(0.03, 0.09, water_m) * smoothstep(0.004, 0.02, water_m) * 0.55 * wake;

    // Moving water leaves a line along banks and around whatever stands in it.
    float stirred = min(0.3 * speed + 1.2 * sea.height_m, 0.7);
    float edge = stirred * (0.35 + 0.5 * patchy) * fade_out(0.0, 0.35, min(solid_m, field.shore_m + 0.15));
    float lane = tiling_noise(vec2(0.8 * field.shore_m + 1.5 * ground_noise(place, 16.0), 0.0), 1024);
    float flecks = 0.15 * smoothstep(0.2, 1.2, speed) * smoothstep(0.45, 0.9, lane);
    float rapids =
        field.white_water * (0.6 + 0.4 * field.white_water) *
        (0.8 + 0.3 * patchy + 1.6 * (waves.y_x * field.flow.x + waves.y_z * field.flow.y) / (speed + 0.3));
    // Lines narrower than a pixel would flicker, and so would foam that the shore cuts off within one.
    float lines = max(swash, edge) * fade_out(0.3, 1.5, inshore_m);
    return max(max(caps, lines),
               max(broken * smoothstep(-0.01, 2.0 * inshore_m, field.shore_m), max(flecks, rapids)));
}

// From 0 to 1.
float weed_amount(Field field, SeaState sea, Material material, vec2 place) {
    return min(material.look.algae * (1.0 - smoothstep(0.05, 0.4, length(field.flow))) *
                   (1.0 - smoothstep(0.05, 0.2, sea.height_m)) *
                   fade_out(0.0, 1.0, field.shore_m / (2.0 + 10.0 * ground_noise(askew(place), 16.0))) * 1.5,
               1.0);
}

// `dragged` is how far the surf has moved its foam.
Cover cover_at(Patterns patterns, vec2 rest, vec2 flow, vec2 dragged, float amount, float weed) {
    Cover cover = Cover(vec3(0.0), 0.0, smoothstep(0.12, 0.9, amount));
    if (has(with_algae) && weed > 0.0) {
        ivec2 layers = carriers(flow);
        int layer = layers.x;
        do {
            vec3 carrier = carried(rest, flow, layer);
            vec4 algae = carrier.z * algae_at(patterns, carrier.xy, weed);
            cover.albedo += algae.rgb;
            cover.share += algae.a;
        } while (++layer <= layers.y);
    }
    if (amount > 0.0) {
        vec2 found = foam_opacity(patterns, rest + dragged, flow, amount);
        float foam = found.x;
        cover.bubbles *= mix(0.25, 1.0, smoothstep(0.15, 0.75, found.y));
        vec3 white = vec3(0.82, 0.85, 0.86) * (0.45 + 0.3 * foam * foam + 0.25 * found.y);
        float share = 1.0 - (1.0 - foam) * (1.0 - cover.share);
        cover.albedo = mix(cover.albedo, white, foam / max(share, 1e-4));
        cover.share = share;
    }
    return cover;
}

#endif
