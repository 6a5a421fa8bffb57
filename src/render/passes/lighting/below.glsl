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

// The mean brightness of the sun along the nearest part of a ray: its shafts, and the shadows that cross
// them.
float shafts(vec2 pixel, vec3 direction, float length_m, Material material) {
    const int steps = 14;
    const float jittered = 0.5;        // of a step
    const float reach_in_losses = 2.0; // optical depths
    const float furthest_m = 14.0;
    const vec2 beam_drift_mps = vec2(0.25, 0.125);
    const float beam_size_m = 1.0;
    const float bundle_drift_mps = 0.5;
    const float bundle_size_m = 4.0;
    const float beam_gain = 9.0; // for a mean near 1
    const float shadow_at = 0.3; // of the reach
    float reach_m = min(length_m, min(reach_in_losses / material.view_loss.g, furthest_m));
    float jitter = fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715)))); // Jimenez 2014
    vec3 sun = sunken_sun();
    float sum = 0.0;
    for (int at = 0; at < steps; ++at) {
        vec3 point =
            direction * (reach_m * (float(at) + 0.5 * (1.0 - jittered) + jittered * jitter) / float(steps));
        float depth_m = max(frame.camera_water.x - point.y, 0.0);
        vec2 entry = point.xz + sun.xz * (depth_m / sun.y) + frame.camera_place_m;
        float beam = ground_noise(entry + looped_time() * beam_drift_mps, beam_size_m) *
                     ground_noise(askew(entry) - looped_time() * bundle_drift_mps, bundle_size_m);
        sum += beam_gain * beam * beam;
    }
    return sum / float(steps) *
           sunlit_share(vec3(0.0, frame.camera_water.x, 0.0) +
                        direction * vec3(1.0, 0.0, 1.0) * (shadow_at * reach_m));
}

vec3 through_water(Facet facet, vec2 pixel, vec3 mirrored, float scene_inverse) {
    const float least_pitch = 0.05;
    const float shaft_contrast = 0.8;
    Material material = material_of(frame.camera_water.yzw);
    vec3 direction = -facet.to_eye;
    vec3 end = facet.water ? facet.position : pixel_point(pixel, 1.0 / max(scene_inverse, 1e-5));
    float length_m = length(end);
    vec3 color = facet.water ? surface_from_below(facet, pixel, mirrored) : scene_radiance(pixel);
    if (frame.water_volume == 0) {
        vec4 fog = fog_at(end);
        return facet.water ? mix(color, fog.rgb, fog.a) : color;
    }
    if (!facet.water) {
        float blur_m = pixel_span(length_m) * inversesqrt(max(abs(direction.y), least_pitch));
        float depth_m = clamp(frame.camera_water.x - end.y, 0.0, out_of_sight_m);
        color *= exp(-depth_m * material.light_loss.rgb) * focused_light(end, depth_m, material, 1.0, blur_m);
    }
    vec3 beams = 1.0 + shaft_contrast * sun_share(1.0) * (shafts(pixel, direction, length_m, material) - 1.0);
    return color * exp(-length_m * material.view_loss.rgb) +
           beams * scattered_along(max(frame.camera_water.x, 0.0), direction, min(length_m, out_of_sight_m),
                                   material);
}

#endif
