// What a reflected ray meets in the host's planar image. Off level water the ray is one point of that image,
// and a wave draws it out into a line.
#ifndef TARN_RENDER_PLANAR_GLSL
#define TARN_RENDER_PLANAR_GLSL

#include "render/passes/reflections/outskirts.glsl"
#include "render/passes/reflections/sighting.glsl"
#include "render/shaderlib/frame.glsl"

uniform texture2D planar_color;
uniform texture2D planar_depth;

// How far along the line the image's scene lies, at `share` of the way. Past 1 in the sky.
float scene_share(vec3 start, vec3 run, float share) {
    const float sky = 2.0;
    vec2 size = vec2(textureSize(planar_depth, 0));
    float stored =
        load(planar_depth, ivec2(clamp((start.xy + run.xy * share) * size, vec2(0.0), size - 1.0))).x;
    return stored == 0.0 || stored == 1.0 ? sky : (stored - start.z) / run.z;
}

vec3 planar_texel(vec2 place) {
    return clamp(textureLod(filtered(planar_color), place, 0.0).rgb, 0.0, largest_half);
}

// Catmull-Rom, without the corners of its 4 by 4 texels. A bilinear lookup would blur a half-size image.
vec3 planar_radiance(vec2 place) {
    vec2 size = vec2(textureSize(planar_color, 0));
    vec2 first = floor(place * size - 0.5) + 0.5;
    vec2 t = place * size - first;
    vec2 before = -0.5 * t * (1.0 - t) * (1.0 - t), after = -0.5 * t * t * (1.0 - t);
    vec2 inner = 1.0 - before - after;
    vec2 middle = first + t * (0.5 + t * (2.0 - 1.5 * t)) / inner;
    vec4 weights = vec4(before, after) * inner.yxyx;
    vec4 outer = vec4(first - 1.0, first + 2.0) / size.xyxy;
    middle /= size;
    vec3 centre = planar_texel(middle);
    vec3 sum = inner.x * inner.y * centre + weights.x * planar_texel(vec2(outer.x, middle.y)) +
               weights.y * planar_texel(vec2(middle.x, outer.y)) +
               weights.z * planar_texel(vec2(outer.z, middle.y)) +
               weights.w * planar_texel(vec2(middle.x, outer.w));
    const float darkest_ring = 0.5; // of the bilinear value, beside something bright
    return max(sum / (inner.x * inner.y + dot(weights, vec4(1.0))), darkest_ring * centre) /
           frame.pre_exposure;
}

Sighting trace_planar(vec3 position, vec3 direction) {
    const vec2 off_plane_m = vec2(0.15, 0.6);    // beyond the waves' reach
    const vec2 hidden_share = vec2(-0.3, -0.05); // of the line: the image shows something before its start
    const vec2 beyond_edge = vec2(0.0, 0.06);    // shares of the image
    const float least_receding = 0.05;
    const float texels_a_step = 2.0;
    const float most_steps = 10.0;
    const float thickest = 1.3; // as a ratio of depths
    vec4 from = outskirts.planar_from_relative * vec4(position, 1.0);
    vec4 to = outskirts.planar_from_relative * vec4(direction, 0.0);
    // The image shows only the camera's side of the plane.
    bool serves = direction.y * outskirts.planar_level <= 0.0 && from.w > 0.0 && to.w > least_receding;
    float trust =
        serves ? fade_out(off_plane_m, abs(position.y - outskirts.planar_level) - table.bound_m) : 0.0;
    vec3 start = serves ? from.xyz / from.w : vec3(0.0);
    vec3 run = serves ? to.xyz / to.w - start : vec3(1.0);
    float texels = length(run.xy * vec2(textureSize(planar_depth, 0)));
    float stride = 1.0 / clamp(ceil(texels / texels_a_step), 1.0, most_steps);

    float clear = 0.0;
    float met = 2.0;
    float scene = 2.0;
    bool ended = trust == 0.0;
    while (!ended) {
        float share = clear + stride;
        scene = scene_share(start, run, share);
        // Something much nearer than the ray's last step only hides the ray, unless nothing else is left.
        ended = share > 1.0 - 0.5 * stride || (scene < share && 1.0 - scene < thickest * (1.0 - clear));
        met = max(scene, clear);
        clear = share;
    }
    vec2 place = start.xy + run.xy * min(met, 1.0);
    vec2 beyond = abs(place - 0.5) - 0.5;
    return Sighting(planar_radiance(place),
                    trust * ramp(hidden_share, scene) * fade_out(beyond_edge, max(beyond.x, beyond.y)),
                    met < 1.0 && serves ? min(from.w * met / (to.w * (1.0 - met)), sky_distance_m)
                                        : sky_distance_m);
}

#endif
