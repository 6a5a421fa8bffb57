// Water seen from the air: what it mirrors, what floats on it, and what comes up through it.
#ifndef TARN_RENDER_ABOVE_GLSL
#define TARN_RENDER_ABOVE_GLSL

#include "render/passes/lighting/bed.glsl"
#include "render/passes/lighting/column.glsl"

// Radiance for each unit of irradiance, from facets with Gaussian slopes (Cox and Munk 1954).
// `source_variance` stands for the light's own size.
float glitter(Facet facet, vec3 to_light, float source_variance) {
    const float grazing_area = 0.4; // that the eye sees, for each unit of roughness
    const vec2 rising_sine = vec2(0.0, 0.02);
    vec3 halfway = normalize(to_light + facet.to_eye + 1e-6);
    float variance = facet.roughness * facet.roughness + source_variance;
    float facing = max(dot(facet.normal, halfway), 1e-3);
    float squared = facing * facing;
    float density = exp((squared - 1.0) / (squared * variance)) / (pi * variance * squared * squared);
    float seen = max(dot(facet.normal, facet.to_eye), 0.0) + grazing_area * facet.roughness + 1e-3;
    return ramp(rising_sine, to_light.y) * fresnel(dot(halfway, facet.to_eye), water_index) * density /
           (4.0 * seen);
}

struct Lamplight {
    vec3 glitter;
    vec3 irradiance; // on level water
};

Lamplight lamplight(Facet facet, ivec2 pixel) {
    const float least_variance = 1e-4;
    const float source_size_m2 = 0.005;
    Lamplight sum = Lamplight(vec3(0.0), vec3(0.0));
    int start = light_mask_start(pixel / light_tile_pixels);
    for (int word = 0; has(with_lamps) && lights_a_word * word < frame.light_count; ++word) {
        for (uint mask = light_masks[start + word]; mask != 0u; mask &= mask - 1u) {
            LightRecord light = lights[lights_a_word * word + findLSB(mask)];
            vec3 offset = light.position.xyz - facet.position;
            float squared = dot(offset, offset) + 1e-4;
            vec3 irradiance = light_irradiance(light, facet.position);
            sum.glitter += irradiance * glitter(facet, offset * inversesqrt(squared),
                                                least_variance + source_size_m2 / squared);
            sum.irradiance += irradiance * max(offset.y, 0.0) * inversesqrt(squared);
        }
    }
    return sum;
}

// For each metre of a crest, the share of the sun that crosses it towards the eye.
float crest_light(Facet facet) {
    const float backlight_sharpness = 3.0;
    const float gain_per_m = 0.16;
    const float level_lean = 0.08; // lets a little through where the crest is level
    float backlit = pow(0.5 + 0.5 * dot(-facet.to_eye, frame.sun_direction.xyz), backlight_sharpness);
    float leaning = max(dot(facet.normal.xz, facet.to_eye.xz) + level_lean, 0.0);
    return step(0.0, frame.sun_direction.y) * gain_per_m * backlit * leaning;
}

// What the surface does to light, whatever lies under it. Colours are exposed.
struct Skin {
    vec3 own;        // what it mirrors, and what floats on it
    half1 passing;   // the share of the light from beneath that comes through
    vec3 irradiance; // on level water, and not exposed
    float crest_per_m;
    vec3 refracted;
};

Skin skin_at(Facet facet, Listed listed) {
    const float sun_variance = 4e-5;
    const float foam_relief = 0.7; // how much its shading follows the waves
    // In this order, few values wait in registers.
    ivec2 pixel = listed.texel;
    Lamplight lamps = lamplight(facet, pixel);
    float reflectance = fresnel(dot(facet.seen_normal, facet.to_eye), water_index);
    float sunlit = sunlit_share(facet.position);
    vec3 glitters = lamps.glitter +
                    sunlit * frame.sun_irradiance.rgb * glitter(facet, frame.sun_direction.xyz, sun_variance);
    vec3 mirrored = reflectance * mirrored_at(listed) + glitters * frame.pre_exposure;
    vec3 ambient = ambient_at(vec2(pixel) + 0.5);
    vec3 irradiance = ambient + sunlit * sun_on_level() + lamps.irradiance;

    vec4 floating = load(cover, pixel);
    float tilt = max(dot(facet.normal, frame.sun_direction.xyz), 0.0) - max(frame.sun_direction.y, 0.0);
    half3 matte =
        half3(floating.rgb) * half3(floating.rgb) *
        exposed((irradiance + ambient * (ambient_share(facet.normal) - 1.0) +
                 foam_relief * sunlit * step(0.0, frame.sun_direction.y) * tilt * frame.sun_irradiance.rgb) /
                pi);
    vec3 own = mix(mirrored, vec3(matte), floating.a);

    return Skin(own, half1((1.0 - reflectance) * (1.0 - floating.a)), irradiance, sunlit * crest_light(facet),
                refracted_at(facet));
}

// What the water just under the surface sends up. Colours are exposed.
struct Shallows {
    half3 crest; // sunlight that has crossed one, and so has the water's colour
    half1 bubbles;
    half3 bubble_light;
    half3 glow; // the water's own
};

// `mixed` is a texel of the mixture image, and `material` its waters'.
Shallows shallows_of(Skin skin, vec4 mixed, Material material) {
    const float crest_path_m = 5.0;
    const float most_bubbles = 0.75;
    const float bubble_albedo = 0.45;
    const float bubble_path_m = 2.5;
    Shallows shallows =
        Shallows(exposed(frame.sun_irradiance.rgb * exp(-crest_path_m * material.view_loss) *
                         (skin.crest_per_m * max(mixed.w, 0.0))),
                 half1(most_bubbles * max(-mixed.w, 0.0)),
                 // Bubbles a little way down scatter light back through a metre or two of water.
                 exposed(bubble_albedo / pi * skin.irradiance * exp(-bubble_path_m * material.light_loss)),
                 half3(0.0));
    if (has(with_paint) && frame.has_tints != 0) {
        Material tinted = material_of(vec3(mixed.xy + fresh_load, mixed.z));
        shallows.glow = exposed(glow_of(tinted));
        shallows.bubble_light = shallows.bubble_light * half3(foam_color_of(tinted)) + shallows.glow;
    }
    return shallows;
}

// Exposed, and in fog. What the host drew behind the water has been through its fog already.
vec3 from_above(Facet facet, Listed listed, float thickness_m) {
    const half1 one = half1(1.0);
    const vec2 bubbling_depth_m = vec2(0.0, 0.5);
    Skin skin = skin_at(facet, listed);
    Bed bed = bed_along(vec2(listed.texel) + 0.5, facet, skin.refracted, thickness_m);
    ivec2 seen = min(ivec2(bed.pixel), ivec2(ScreenSize) - 1);
    SunPatterns patterns =
        sun_patterns(seen, tile_flags(seen >> findMSB(screen_tile_pixels)), bed.inverse_depth, false);
    half3 focused = half3(focused_light(patterns.caustics, bed.position));

    vec4 mixed = load(mixture, listed.texel);
    Material first = material_at(mixed.x), second = has(with_one_water) ? first : material_at(mixed.y);
    Column column =
        column_of(first, second, mixed.z, bed.depth_m, max(-skin.refracted.y, least_refracted_pitch));
    Shallows shallows =
        shallows_of(skin, mixed, has(with_one_water) ? first : mix_materials(first, second, mixed.z));
    half3 depths = (exposed(column.reflectance * skin.irradiance) + shallows.glow) * (one - column.clarity);
    half1 bubbles = shallows.bubbles * half1(ramp(bubbling_depth_m, bed.depth_m));
    half3 scattered = mix(depths + shallows.crest, shallows.bubble_light, bubbles);
    half3 behind_share = skin.passing * (one - bubbles) * half1(wet_darkening) * column.clarity * focused;
    vec4 fog = fog_at(facet.position);
    return mix(skin.own + vec3(skin.passing * scattered),
               fog.rgb * frame.pre_exposure * max(1.0 - vec3(behind_share), 0.0), fog.a) +
           (bed.inverse_depth > 0.0 ? scene_radiance(bed.pixel) : vec3(0.0)) * frame.pre_exposure *
               vec3(behind_share);
}

#endif
