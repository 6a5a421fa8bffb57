// The view from under water: the surface overhead, and the water between the lens and whatever it sees.
#ifndef TARN_RENDER_BELOW_GLSL
#define TARN_RENDER_BELOW_GLSL

#include "render/passes/lighting/lighting_inputs.glsl"

uniform textureCube surroundings;

// Snell's window, and around it a mirror of the depths.
vec3 surface_from_below(Facet facet, vec2 pixel, vec3 mirrored) {
    float cosine = dot(facet.seen_normal, facet.to_eye);
    // Unresolved slopes soften the window's edge.
    float blur = 0.5 * facet.roughness;
    float reflectance = (fresnel(cosine - blur, 1.0 / water_index) + fresnel(cosine, 1.0 / water_index) +
                         fresnel(cosine + blur, 1.0 / water_index)) /
                        3.0;
    vec3 along = -facet.to_eye + facet.seen_normal * cosine;
    vec3 sky_ward =
        normalize(along * water_index -
                  facet.seen_normal * sqrt(max(1.0 - dot(along, along) * water_index * water_index, 0.01)));
    float variance = 0.3 * facet.roughness * facet.roughness + 2e-4;
    float sun = exp(2.0 * (dot(sky_ward, frame.sun_direction.xyz) - 1.0) / variance) / (pi * variance);
    vec3 sky = textureLod(samplerCube(surroundings, linear_sampler), sky_ward, 20.0 * facet.roughness).rgb +
               frame.sun_irradiance.rgb * sun * sunlit_share(facet.position);
    vec3 color = mix(water_index * water_index * sky, mirrored, reflectance);
    vec4 floating = load(cover, ivec2(pixel));
    return mix(color, 0.4 / pi * floating.rgb * floating.rgb * (frame.sky_irradiance.rgb + sun_on_level()),
               floating.a);
}

// The mean brightness of the sun along the nearest part of a ray: its shafts, and the shadows that cross
// them.
float shafts(vec2 pixel, vec3 direction, float length_m, Material material) {
    const int steps = 14;
    float reach_m = min(length_m, min(2.0 / material.view_loss.g, 14.0));
    float jitter = fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715)))); // Jimenez 2014
    vec3 sun = sunken_sun();
    float sum = 0.0;
    for (int at = 0; at < steps; ++at) {
        vec3 point = direction * (reach_m * (float(at) + 0.25 + 0.5 * jitter) / float(steps));
        float depth_m = max(frame.camera_water.x - point.y, 0.0);
        vec2 entry = point.xz + sun.xz * (depth_m / sun.y) + frame.camera_place_m;
        float beam = ground_noise(entry + looped_time() * vec2(0.25, 0.125), 1.0) *
                     ground_noise(askew(entry) - looped_time() * 0.5, 4.0);
        sum += 9.0 * beam * beam;
    }
    return sum / float(steps) *
           sunlit_share(vec3(0.0, frame.camera_water.x, 0.0) +
                        direction * vec3(1.0, 0.0, 1.0) * (0.3 * reach_m));
}

vec3 through_water(Facet facet, vec2 pixel, vec3 mirrored, float scene_inverse) {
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
        float blur_m = pixel_span(length_m) * inversesqrt(max(abs(direction.y), 0.05));
        float depth_m = clamp(frame.camera_water.x - end.y, 0.0, 1e3);
        color *= exp(-depth_m * material.light_loss.rgb) * focused_light(end, depth_m, material, 1.0, blur_m);
    }
    vec3 beams = 1.0 + 0.8 * sun_share(1.0) * (shafts(pixel, direction, length_m, material) - 1.0);
    return color * exp(-length_m * material.view_loss.rgb) +
           beams * scattered_along(max(frame.camera_water.x, 0.0), direction, min(length_m, 1e3), material);
}

#endif
