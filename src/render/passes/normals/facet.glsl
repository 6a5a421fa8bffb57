// A pixel of water as the lighting passes see it.
#ifndef TARN_RENDER_FACET_GLSL
#define TARN_RENDER_FACET_GLSL

#include "render/passes/normals/surface.glsl"

layout(rgba16f) readonly uniform image2D shading;

struct Facet {
    bool water;
    bool from_below;
    vec3 position;
    float still_depth_m;
    vec3 to_eye;
    vec3 normal;      // on the eye's side
    vec3 seen_normal; // the mean of the unresolved facets that the eye sees
    float roughness;  // their root mean square slope
};

Facet facet_of(ivec2 pixel, uint found) {
    const float grazing_facing = 0.56; // for each unit of roughness: the root of 1 / pi
    const float turn_to_eye = 1.5;     // of a facet that faces away
    // Where there is no water, the image holds anything.
    vec4 slope = found != 0u ? imageLoad(shading, pixel) : vec4(0.0);
    vec3 to_eye = -normalize(pixel_ray(vec2(pixel) + 0.5));
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y)) * (seen_through_water(found) ? -1.0 : 1.0);
    // At a grazing angle the facets that lean towards the eye hide those that lean away.
    float facing = dot(normal, to_eye);
    float roughness = abs(slope.z);
    float lean = 0.5 * roughness * roughness / (max(facing, 0.0) + grazing_facing * roughness + 1e-4);
    vec3 seen = normalize(normal + to_eye * (lean + max(-turn_to_eye * facing, 0.0)));
    return Facet(shows_water(found), seen_through_water(found),
                 pixel_point(vec2(pixel) + 0.5, view_depth_of(found)), slope.w, to_eye, normal, seen,
                 roughness);
}

// From 1 to 0 where the level is too steep for water to stay on the ground. A wave's face may be steeper
// still.
float lying_share(ivec2 pixel) {
    const vec2 normal_y = vec2(0.45, 0.65);
    vec4 slope = imageLoad(shading, pixel);
    return slope.z < 0.0 ? ramp(normal_y, inversesqrt(1.0 + dot(slope.xy, slope.xy))) : 1.0;
}

// Unpolarised. `ratio` is the index of refraction beyond the surface over the one before it.
float fresnel(float cosine, float ratio) {
    cosine = clamp(cosine, 0.0, 1.0);
    float squared = ratio * ratio - 1.0 + cosine * cosine;
    if (squared <= 0.0) {
        return 1.0;
    }
    float g = sqrt(squared);
    float a = (g - cosine) / (g + cosine);
    float b = (cosine * (g + cosine) - 1.0) / (cosine * (g - cosine) + 1.0);
    return 0.5 * a * a * (1.0 + b * b);
}

#endif
