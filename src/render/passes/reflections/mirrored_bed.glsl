// The bed that the surface mirrors from below, where the host's frame does not show it.
#ifndef TARN_RENDER_MIRRORED_BED_GLSL
#define TARN_RENDER_MIRRORED_BED_GLSL

#include "render/passes/normals/facet.glsl"
#include "render/shaderlib/field.glsl"
#include "render/shaderlib/scene.glsl"
#include "render/shaderlib/volume.glsl"

// Along a ray that leaves the surface downwards, to the baked bed.
float distance_to_bed(Facet facet, vec3 direction) {
    const float least_pitch = 0.01;
    const float first_share = 0.3; // of the way to a level bed
    const float growth = 1.9;
    const int steps = 5;
    vec2 clear = vec2(0.0, max(facet.still_depth_m, 0.0)); // the last step's distance and gap
    float along_m = first_share * min(clear.y / max(-direction.y, least_pitch), out_of_sight_m);
    for (int at = 0; at < steps && clear.y > 0.0; ++at, along_m *= growth) {
        vec3 point = facet.position + direction * along_m;
        Field field = field_at(point);
        float gap_m = point.y - (field.level - field.depth_m);
        clear = gap_m > 0.0 ? vec2(along_m, gap_m)
                            : vec2(mix(clear.x, along_m, clear.y / (clear.y - gap_m)), 0.0);
    }
    return clear.x + clear.y / max(-direction.y, least_pitch);
}

// A point of the bed is taken to look like the bed just inside the frame's edge. Where the frame has none,
// the bed has a usual shade.
vec3 guessed_bed(vec3 point) {
    const float usual_albedo = 0.14;
    const float folded_share = 0.15; // of the frame
    const float least_depth_share = 0.1;
    const vec2 sunken_m = vec2(0.0, 0.3);
    vec3 screen = screen_from_relative(point);
    vec2 pixel = screen.xy / max(screen.z, least_depth_share * length(point) + 1e-3);
    vec2 edge = clamp(pixel, vec2(0.0), ScreenSize);
    vec2 room = folded_share * ScreenSize, beyond = pixel - edge;
    pixel = edge - beyond * room * inversesqrt(room * room + beyond * beyond);
    float inverse_depth = scene_inverse_depth(pixel);
    float depth_m = frame.camera_water.x - pixel_point(pixel, 1.0 / max(inverse_depth, 1e-9)).y;
    return mix(usual_albedo / pi * (frame.sky_irradiance.rgb + sun_on_level()), scene_radiance(pixel),
               inverse_depth > 0.0 ? ramp(sunken_m, depth_m) : 0.0);
}

// What is left at the surface of the bed's dry radiance, with the water's own.
vec3 through_depths(vec3 radiance, vec3 direction, float length_m) {
    Material material = material_of(frame.camera_water.yzw);
    length_m = min(length_m, out_of_sight_m);
    return radiance * exp(-length_m * (material.view_loss.rgb - direction.y * material.light_loss.rgb)) +
           scattered_along(0.0, direction, length_m, material);
}

#endif
