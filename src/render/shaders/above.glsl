// Water seen from the air: what it mirrors, what floats on it, and what comes up through it.

// The light that leaves the surface, in two parts: one has been through the host's fog and one has not.
struct Light {
    vec3 own;
    vec3 behind;
    vec3 behind_share;
};

// Radiance for each unit of irradiance, from facets with Gaussian slopes (Cox and Munk 1954).
// `source_variance` stands for the light's own size.
float glitter(Facet facet, vec3 to_light, float source_variance) {
    vec3 halfway = normalize(to_light + facet.to_eye + 1e-6);
    float variance = facet.roughness * facet.roughness + source_variance;
    float facing = max(dot(facet.normal, halfway), 1e-3);
    float squared = facing * facing;
    float density = exp((squared - 1.0) / (squared * variance)) / (pi * variance * squared * squared);
    float seen = max(dot(facet.normal, facet.to_eye), 0.0) + 0.4 * facet.roughness + 1e-3;
    return smoothstep(0.0, 0.02, to_light.y) * fresnel(dot(halfway, facet.to_eye), water_index) * density /
           (4.0 * seen);
}

struct Lamplight {
    vec3 glitter;
    vec3 irradiance; // on level water
};

Lamplight lamplight(Facet facet) {
    Lamplight sum = Lamplight(vec3(0.0), vec3(0.0));
    int start = light_mask_start(ivec2(gl_FragCoord.xy) / light_tile_pixels);
    for (int word = 0; 32 * word < frame.light_count; ++word) {
        for (uint mask = light_masks[start + word]; mask != 0u; mask &= mask - 1u) {
            LightRecord light = lights[32 * word + findLSB(mask)];
            vec3 offset = light.position.xyz - facet.position;
            float squared = dot(offset, offset) + 1e-4;
            vec3 irradiance = light_irradiance(light, facet.position);
            sum.glitter += irradiance * glitter(facet, offset * inversesqrt(squared), 1e-4 + 0.005 / squared);
            sum.irradiance += irradiance * max(offset.y, 0.0) * inversesqrt(squared);
        }
    }
    return sum;
}

struct Bed {
    vec3 radiance; // as the host drew it, in air
    vec3 position;
    float depth_m;
};

// Follows the refracted ray down by `depth_m`, and takes what the host drew there if that is under water.
// `straight_depth_m` is where the unbent ray ends.
Bed bed_along(vec3 position, vec3 refracted, float depth_m, float straight_depth_m) {
    const float bottomless_m = 1e3;
    vec2 pixel = gl_FragCoord.xy;
    vec3 aim = position + refracted * (min(depth_m, 12.0) / max(-refracted.y, 0.3));
    vec3 screen = screen_from_relative(aim);
    vec2 shift = screen.xy / max(screen.z, 1e-3) - pixel;
    // The shift eases off towards the frame's edges, beyond which nothing is known.
    vec2 room = 0.6 * mix(pixel, ScreenSize - pixel, step(0.0, shift));
    vec2 target = pixel + shift * room * inversesqrt(room * room + shift * shift);
    // Every texel that the filter touches must lie under water, or things in front would bleed into it.
    bool submerged = true;
    for (int corner = 0; corner < 4; ++corner) {
        ivec2 texel =
            clamp(ivec2(target - 0.5) + ivec2(corner & 1, corner >> 1), ivec2(0), ivec2(ScreenSize) - 1);
        submerged = submerged && shows_water(imageLoad(shading, texel).w);
    }
    target = submerged ? target : pixel;
    float inverse_depth = scene_inverse_depth(target);
    if (inverse_depth == 0.0) {
        return Bed(vec3(0.0), aim, bottomless_m);
    }
    vec3 met = pixel_point(floor(target) + 0.5, 1.0 / inverse_depth);
    return Bed(scene_radiance(target), met,
               submerged ? max(position.y - met.y, min(0.5 * depth_m, straight_depth_m)) : depth_m);
}

// Sunlight that has crossed a crest, and so has the water's colour.
vec3 crest_light(Facet facet, float crest_m, Material material) {
    float backlit = pow(0.5 + 0.5 * dot(-facet.to_eye, frame.sun_direction.xyz), 3.0);
    float leaning = max(dot(facet.normal.xz, facet.to_eye.xz) + 0.08, 0.0);
    return frame.sun_irradiance.rgb * step(0.0, frame.sun_direction.y) * exp(-5.0 * material.view_loss.rgb) *
           (0.16 * backlit * leaning * min(crest_m, 1.0));
}

Light from_above(Facet facet, vec3 mirrored, float thickness_m) {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 mixed = imageLoad(mixture, pixel);
    Material material = material_of(mixed.xyz);
    float reflectance = fresnel(dot(facet.seen_normal, facet.to_eye), water_index);
    float sunlit = sunlit_share(facet.position);
    Lamplight lamps = lamplight(facet);
    vec3 irradiance = frame.sky_irradiance.rgb + sunlit * sun_on_level() + lamps.irradiance;

    vec3 refracted = refract(-facet.to_eye, facet.seen_normal, 1.0 / water_index);
    Bed bed = bed_along(facet.position, refracted, min(max(facet.still_depth_m, 0.02), thickness_m),
                        thickness_m * facet.to_eye.y);
    vec3 clarity = exp(-bed.depth_m * material.view_loss.rgb / max(-refracted.y, 0.3));
    float rippled = smoothstep(0.0, 0.015, facet.roughness + 0.3 * length(facet.normal.xz));
    float blur_m = pixel_span(length(facet.position)) * inversesqrt(max(facet.to_eye.y, 0.02));
    vec3 lit = bed_light(bed.position, bed.depth_m, material, rippled, blur_m);
    vec3 depths =
        material.deep_radiance.rgb * irradiance / max(frame.sky_irradiance.rgb + sun_on_level(), 1e-9);
    vec3 scattered = depths * (1.0 - clarity * exp(-bed.depth_m * material.light_loss.rgb)) +
                     sunlit * crest_light(facet, max(mixed.w, 0.0), material);

    // Bubbles a little way down scatter light back through a metre or two of water.
    float bubbles = 0.75 * max(-mixed.w, 0.0) * smoothstep(0.0, 0.5, bed.depth_m);
    scattered = mix(scattered, 0.45 / pi * irradiance * exp(-2.5 * material.light_loss.rgb), bubbles);
    vec3 shine = reflectance * mirrored + lamps.glitter +
                 sunlit * frame.sun_irradiance.rgb * glitter(facet, frame.sun_direction.xyz, 4e-5);

    vec4 floating = imageLoad(cover, pixel);
    float tilt = max(dot(facet.normal, frame.sun_direction.xyz), 0.0) - max(frame.sun_direction.y, 0.0);
    vec3 matte =
        floating.rgb * floating.rgb / pi *
        (irradiance + 0.7 * sunlit * step(0.0, frame.sun_direction.y) * tilt * frame.sun_irradiance.rgb);
    return Light(mix(shine + (1.0 - reflectance) * scattered, matte, floating.a), bed.radiance,
                 (1.0 - reflectance) * (1.0 - floating.a) * (1.0 - bubbles) * wet_darkening * clarity * lit);
}

// How wet the host's ground is just above the waterline, from 0 to 1.
float bank_wetness(vec3 position) {
    Field field = field_at(position);
    float splash_m = 0.06 + 0.05 * length(field.flow) + 0.3 * smoothstep(2000.0, 40000.0, field.fetch_m) +
                     0.4 * field.white_water;
    splash_m *= 0.6 + 0.8 * ground_noise(position.xz + frame.camera_place_m, 1.0);
    return smoothstep(splash_m, 0.3 * splash_m, position.y - field.level) *
           smoothstep(-1.0 - 12.0 * splash_m, -0.5, field.shore_m);
}
