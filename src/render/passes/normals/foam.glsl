// What floats on the water: foam and algae. Each has a pattern that says where an amount of it
// gathers first.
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

vec4 foam_pattern(Patterns patterns, vec2 uv, float level) {
    return has(with_water_textures) ? textureLod(sampler2DArray(water_textures, repeating_sampler),
                                                 vec3(uv, 2.0 * patterns.slot), level)
                                    : textureLod(repeating(foam_texture), uv, level);
}
vec4 algae_pattern(Patterns patterns, vec2 uv, float level) {
    return has(with_water_textures) ? textureLod(sampler2DArray(water_textures, repeating_sampler),
                                                 vec3(uv, 2.0 * patterns.slot + 1.0), level)
                                    : textureLod(repeating(algae_texture), uv, level);
}

const vec3 foam_albedo = vec3(0.82, 0.85, 0.86);

struct Cover {
    vec3 albedo;
    float share;
    float foam;    // the share of `foam_albedo` that is to be added to `albedo`
    float bubbles; // in the water beneath, 0 to 1
};

const float cover_size_m = 4.0;  // of either texture
const float cover_cycle_s = 2.0; // divides wave_period_s
const vec2 carrying_speed_mps = vec2(0.01, 0.08);
const int carried_layers = 3;

float mip_level(Patterns patterns, int own_side) {
    int side = has(with_water_textures) ? textureSize(water_textures, 0).x : own_side;
    return log2(max(patterns.width_m * float(side) / cover_size_m, 1e-3));
}

// One layer lies still, and the current carries three more, each fading out before it jumps back. Their
// shares and the squares of their shares have constant sums, so nothing pulses. Gives a place and a share.
vec3 carried(vec2 rest, vec2 flow, int layer) {
    const vec2 layer_shift_m = vec2(11.5, 6.9);
    float moving = ramp(carrying_speed_mps, length(flow));
    float age = fract(looped_time() / cover_cycle_s + float(layer) / float(carried_layers));
    vec2 place = rest + frame.camera_place_m + float(layer) * layer_shift_m;
    return layer == 0 ? vec3(place, 1.0 - moving)
                      : vec3(place - flow * (cover_cycle_s * (age - 0.5)),
                             moving * (1.0 - min(turned(age).x, 1.0)) / float(carried_layers));
}

// The first and last layers that have a share.
ivec2 carriers(vec2 flow) {
    return ivec2(length(flow) < carrying_speed_mps.y ? 0 : 1,
                 length(flow) > carrying_speed_mps.x ? carried_layers : 0);
}

// The opacity of foam that covers `amount` of the water: strands first, then lace, then a sheet with holes.
// Then how much its lumps are lit, about 0.
vec2 lace(Patterns patterns, vec2 uv, float amount, float level) {
    const float lump_thickness = 0.3;
    const float hollow_shade = 0.8;
    const float slope_shade = 2.2;
    const float bubble_level_bias = 2.2;
    const vec2 bubbles_blur_levels = vec2(1.0, 3.5);
    const float bubble_thickness = 0.45;
    const float amount_thickness = 1.25;
    const float clear_thickness = -0.02;
    const vec2 opaque_thickness_by_amount = vec2(0.26, 0.7);
    const vec2 opacity_by_bubbles = vec2(0.75, 0.25);
    const vec2 appearing_amount = vec2(0.0, 0.02);
    const vec2 mean_opacity_by_amount = vec2(0.6, 0.35);
    const vec2 strands_blur_levels = vec2(2.0, 6.0);
    vec4 texel = foam_pattern(patterns, uv, level);
    float strands = texel.r;
    // A host's texture has no lumps.
    vec3 lumps = frame.has_foam_texture == 0 && patterns.slot == 0.0 ? texel.gba - 0.5 : vec3(0.0);
    float bubbles = mix(foam_pattern(patterns, askew(uv) * 2.0, round(level + bubble_level_bias)).r, 0.5,
                        ramp(bubbles_blur_levels, level));
    float thickness = strands + bubble_thickness * (bubbles - 0.5) +
                      (amount_thickness + lump_thickness * lumps.x) * amount - 1.0;
    float sharp = smoothstep(clear_thickness, on_line(opaque_thickness_by_amount, amount), thickness) *
                  on_line(opacity_by_bubbles, bubbles) * ramp(appearing_amount, amount);
    // Strands finer than a pixel leave only their mean.
    return vec2(
        mix(sharp, amount * on_line(mean_opacity_by_amount, amount), ramp(strands_blur_levels, level)),
        hollow_shade * lumps.x - slope_shade * dot(lumps.yz, frame.sun_direction.xz));
}

// Layers split the amount so that together they leave 1 - amount of the water bare.
// Gives the opacity, from 0 to 1 how the water wells up under it, and how its lumps are lit.
vec3 foam_opacity(Patterns patterns, vec2 rest, vec2 flow, float amount) {
    const float raft_scale = 16.0; // of the lace's size
    const float raft_level_bias = 2.8;
    const float finest_raft_level = 2.0;
    const float most_cover = 0.985;
    const float raft_gain = 3.0; // gives the square of an even pattern a mean of 1
    const vec2 evenness_by_amount = vec2(0.1, 0.5);
    const float carried_evenness = 0.2;  // or rafts would come and go with the layers
    const float lit_overlap = 1.4;       // the lumps of two layers partly cancel
    const float raft_shift = 0.06;       // hides the texture's repeats
    const float carried_fineness = 1.25; // a current breaks it up
    float level = mip_level(patterns, textureSize(foam_texture, 0).x);
    float bare = 1.0;
    float boil = 0.0;
    float lit = 0.0;
    ivec2 layers = carriers(flow);
    int layer = layers.x;
    do {
        vec3 place = carried(rest, flow, layer);
        vec2 uv = place.xy / cover_size_m;
        float rafts =
            foam_pattern(patterns, askew(uv) / raft_scale, max(level - raft_level_bias, finest_raft_level)).r;
        float density = -log(1.0 - most_cover * amount) * place.z *
                        mix(raft_gain * rafts * rafts, 1.0,
                            on_line(evenness_by_amount, amount) + (layer == 0 ? 0.0 : carried_evenness));
        boil += place.z * rafts;
        uv += raft_shift * rafts;
        vec2 found = lace(patterns, (layer == 0 ? 1.0 : carried_fineness) * uv, 1.0 - exp(-density), level);
        bare *= 1.0 - found.x;
        lit += found.y * place.z * (layer == 0 ? 1.0 : lit_overlap);
    } while (++layer <= layers.y);
    return vec3(1.0 - bare, boil, lit);
}

// Its colour, and the share of the pixel that it covers.
vec4 algae_at(Patterns patterns, vec2 place, float amount) {
    const float broad_scale = 8.0;
    const float broad_level_bias = 1.8;
    const vec2 softness_near_and_far = vec2(0.2, 0.45);
    const vec2 blur_levels = vec2(1.0, 5.0);
    const float fine_thickness = 0.75;
    const float broad_thickness = 0.65;
    const float amount_thickness = 1.25;
    const float least_thickness = 1.3;
    const vec2 appearing_amount = vec2(0.0, 0.12);
    float level = mip_level(patterns, textureSize(algae_texture, 0).x);
    vec4 fine = algae_pattern(patterns, place / cover_size_m, level);
    vec4 broad =
        algae_pattern(patterns, askew(place) / (broad_scale * cover_size_m), level - broad_level_bias);
    float softness = between(softness_near_and_far, ramp(blur_levels, level));
    float thickness =
        fine_thickness * fine.a + broad_thickness * broad.a + amount_thickness * amount - least_thickness;
    return vec4(mix(fine.rgb, broad.rgb, 0.5),
                smoothstep(-softness, softness, thickness) * ramp(appearing_amount, amount));
}

// `dragged` is how far the surf has moved its foam.
Cover cover_at(Patterns patterns, vec2 rest, vec2 flow, vec2 dragged, float amount, float weed) {
    const vec2 bubbling_amount = vec2(0.12, 0.9);
    const vec2 bubbles_calm_and_boiling = vec2(0.25, 1.0);
    const vec2 boiling = vec2(0.15, 0.75);
    const float thin_brightness = 0.45;
    const float thick_brightening = 0.3;
    const float boil_brightening = 0.25;
    const vec2 relief_thin_and_thick = vec2(0.25, 0.85);
    const float darkest = 0.4;
    const float brightest = 1.25;
    Cover cover = Cover(vec3(0.0), 0.0, 0.0, ramp(bubbling_amount, amount));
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
        vec3 found = foam_opacity(patterns, rest + dragged, flow, amount);
        float foam = found.x;
        cover.bubbles *= between(bubbles_calm_and_boiling, ramp(boiling, found.y));
        float share = 1.0 - (1.0 - foam) * (1.0 - cover.share);
        float own = foam / max(share, 1e-4);
        cover.albedo *= 1.0 - own;
        cover.foam = own * (thin_brightness + thick_brightening * foam * foam + boil_brightening * found.y) *
                     clamp(1.0 + found.z * between(relief_thin_and_thick, amount), darkest, brightest);
        cover.share = share;
    }
    return cover;
}

#endif
