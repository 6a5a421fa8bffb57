// The view from under water: the surface overhead, and the water between the lens and whatever it sees.
#ifndef TARN_RENDER_BELOW_GLSL
#define TARN_RENDER_BELOW_GLSL

#include "render/passes/lighting/lighting_inputs.glsl"

uniform textureCube surroundings;

// Snell's window, and around it a mirror of the depths.
vec3 surface_from_below(Facet facet, vec2 pixel, vec3 mirrored) {
    const float edge_blur = 0.5; // of the cosine, for each unit of roughness
    const float least_squared_cosine = 0.01;
    const float sun_spread = 0.3; // of the slopes' variance
    const float sun_variance = 2e-4;
    const float sky_levels_per_roughness = 20.0;
    const float cover_translucency = 0.4;
    float cosine = dot(facet.seen_normal, facet.to_eye);
    // Unresolved slopes soften the window's edge.
    float blur = edge_blur * facet.roughness;
    float reflectance = (fresnel(cosine - blur, 1.0 / water_index) + fresnel(cosine, 1.0 / water_index) +
                         fresnel(cosine + blur, 1.0 / water_index)) /
                        3.0;
    vec3 along = -facet.to_eye + facet.seen_normal * cosine;
    vec3 sky_ward =
        normalize(along * water_index -
                  facet.seen_normal *
                      sqrt(max(1.0 - dot(along, along) * water_index * water_index, least_squared_cosine)));
    float variance = sun_spread * facet.roughness * facet.roughness + sun_variance;
    float sun = exp(2.0 * (dot(sky_ward, frame.sun_direction.xyz) - 1.0) / variance) / (pi * variance);
    vec3 sky = textureLod(samplerCube(surroundings, linear_sampler), sky_ward,
                          sky_levels_per_roughness * facet.roughness)
                   .rgb +
               frame.sun_irradiance.rgb * sun * sunlit_share(facet.position);
    vec3 color = mix(water_index * water_index * sky, mirrored, reflectance);
    vec4 floating = load(cover, ivec2(pixel));
    return mix(color,
               cover_translucency / pi * floating.rgb * floating.rgb *
                   (frame.sky_irradiance.rgb + sun_on_level()),
               floating.a);
}

vec3 through_water(Facet facet, Listed listed, float inverse_depth) {
    const float shaft_contrast = 0.8;
    const float shadow_at = 0.3; // of the shafts' reach
    Material material = material_of(frame.camera_water.yzw);
    vec2 pixel = vec2(listed.texel) + 0.5;
    vec3 direction = -facet.to_eye;
    vec3 end = pixel_point(pixel, 1.0 / inverse_depth);
    float length_m = length(end);
    vec3 color = facet.water ? surface_from_below(facet, pixel, mirrored_at(listed) / frame.pre_exposure)
                             : scene_radiance(pixel);
    if (frame.water_volume == 0) {
        vec4 fog = fog_at(end);
        return facet.water ? mix(color, fog.rgb, fog.a) : color;
    }
    SunPatterns patterns = sun_patterns(listed.texel, listed.flags, inverse_depth, true);
    if (!facet.water) {
        float depth_m = depth_under_lens(end);
        color *= exp(-depth_m * material.light_loss.rgb) * focused_light(patterns.caustics, end);
    }
    vec2 shadowed = direction.xz * (shadow_at * shafts_reach_m(length_m, material));
    float sunlit = sunlit_share(vec3(shadowed.x, frame.camera_water.x, shadowed.y));
    vec3 beams = 1.0 + shaft_contrast * sun_share(1.0) * (patterns.shafts * sunlit - 1.0);
    return mix(glow_of(material), color, exp(-length_m * material.view_loss.rgb)) +
           beams * scattered_along(max(frame.camera_water.x, 0.0), direction, min(length_m, out_of_sight_m),
                                   material);
}

#endif
