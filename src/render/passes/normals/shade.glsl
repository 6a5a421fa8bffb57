// What the normals pass does for a pixel, however it came by its Patch.
#ifndef TARN_RENDER_SHADE_GLSL
#define TARN_RENDER_SHADE_GLSL

#include "render/passes/cascades/fine_slopes.glsl"
#include "render/passes/hulls/in_hull.glsl"
#include "render/passes/normals/foam.glsl"
#include "render/passes/normals/patch.glsl"
#include "render/passes/normals/rain.glsl"
#include "render/passes/normals/surface.glsl"
#include "render/passes/ripples/stirred.glsl"
#include "render/passes/tessellation/hits.glsl"

layout(local_size_x = group_side, local_size_y = group_side) in;
layout(r32f) writeonly uniform image2D new_surface;
// The slopes along x and z, their unresolved deviation, which is negative on a steep level, and the still
// depth.
layout(rgba16f) writeonly uniform image2D shading;
// Two water types and the second's share; then the height of a crest if positive, or bubbles if negative.
layout(rgba16f) writeonly uniform image2D mixture;
layout(rgba8) writeonly uniform image2D cover; // the root of the albedo, and its share
layout(std430) writeonly buffer Motion {
    uint motion[]; // two half floats a pixel
};

// At the surface a lens is in the medium that its ray first leaves, so the waterline is the drawn surface's
// own. Five pixels vote, as one on a crest's outline can meet either face.
bool lens_is_wet(ivec2 pixel, vec3 ray, float scene_inverse) {
    const int voters = 5; // in a cross
    int votes = 0;
    for (int tap = 0; tap < voters && frame.lens == lens_at_surface; ++tap) {
        ivec2 offset = tap < 3 ? ivec2(tap - 1, 0) : ivec2(0, 2 * tap - 7);
        uint depth = hit_depth_at(clamp(pixel + offset, ivec2(0), ivec2(ScreenSize) - 1));
        votes += int(depth != 0u ? (depth & 1u) != 0u : ray.y < frame.camera_water.x * scene_inverse);
    }
    return frame.lens == lens_in_water || votes > voters / 2;
}

// From this pixel to where its water was in the frame before, both without jitter.
void store_motion(ivec2 pixel, vec3 position, vec3 velocity) {
    vec4 clip = frame_block.bulky.last_clip_from_relative * vec4(position - velocity * frame.elapsed_s, 1.0);
    vec2 before = (0.5 + 0.5 * clip.xy / max(clip.w, 1e-6)) * ScreenSize;
    motion[pixel.y * int(ScreenSize.x) + pixel.x] =
        packHalf2x16(clamp(before - (vec2(pixel) + 0.5 - frame.jitter_pixels), -largest_half, largest_half));
}

// A pixel is shorter on a face that is turned to the eye than on level water, by this factor.
float foreshortening(vec3 ray, vec2 slope) {
    const vec2 limits = vec2(0.25, 1.5);
    float facing = abs(ray.y - dot(slope, ray.xz));
    return clamp(max(abs(ray.y), least_pixel_pitch) / max(facing, 1e-6), limits.x, limits.y);
}

// Halfway between the pixel's length and its breadth on the water, as a sampler without anisotropy blurs to
// the longer.
float pattern_width(float length_m, float view_depth) {
    const float least_aspect = 0.12;
    return sqrt(length_m * clamp(pixel_span(view_depth), least_aspect * length_m, length_m));
}

// Gives the pixel's slopes, and the variance of those that it cannot show.
vec3 slopes_at(Patch here, vec2 rest, float length_m, float width_m, Stirred stirred) {
    const float steepest_stirring = 0.8;
    vec3 slopes =
        vec3(here.slope, here.roughness * here.roughness + unresolved_variance(here.bands, length_m));
    if (has(with_stirring)) {
        // Ripples too fine for the pixel would sparkle, and become roughness instead.
        float resolved = fade_out(fine_detail_pixel_m, width_m);
        slopes += vec3(resolved * clamp(stirred.slope, -steepest_stirring, steepest_stirring),
                       (1.0 - resolved * resolved) * dot(stirred.slope, stirred.slope));
    }
    slopes += has(with_rain) ? rain_rings(rest + frame.camera_place_m, width_m) : vec3(0.0);
    return slopes +
           vec3(fine_slopes(here.bands, length_m, false, speed_slot_of(here.slots), rest, here.flow), 0.0);
}

// Without `afloat`, which is a constant, it has no foam, algae, ripples or splashes.
void shade(ivec2 pixel, uvec2 hit, Patch here, bool afloat) {
    const float most_variance = 0.25;
    const float least_bubbles = 0.02;
    float view_depth = 1.0 / uintBitsToFloat(hit.y);
    vec3 position = pixel_point(vec2(pixel) + 0.5, view_depth);
    if (has(with_motion)) {
        store_motion(pixel, position, here.velocity);
    }
    vec2 rest = position.xz - unpackHalf2x16(hit.x);
    float length_m = here.length_m * foreshortening(pixel_ray(vec2(pixel) + 0.5), here.slope);
    float width_m = pattern_width(min(length_m, here.length_m), view_depth);
    Stirred stirred =
        afloat ? stirred_at(vec3(rest.x, here.level, rest.y), position.xz) : Stirred(vec2(0.0), 0.0);
    float foam =
        afloat && has(with_stirring)
            ? max(here.foam, stirred.foam * material_of(vec3(here.waters, here.river_share)).look.foam)
            : here.foam;
    // Slopes that a pixel cannot show become roughness, so that glitter neither sparkles nor fades far off.
    vec3 slopes = slopes_at(here, rest, length_m, width_m, stirred);
    float roughness = sqrt(min(slopes.z, most_variance));
    imageStore(shading, pixel, vec4(slopes.xy, here.roughness < 0.0 ? -roughness : roughness, here.depth_m));

    Cover floating = Cover(vec3(0.0), 0.0, 0.0, 0.0);
    if (afloat) {
        floating = cover_at(Patterns(texture_slot_of(here.slots), width_m), rest, here.flow, here.foam_drag,
                            clamp(foam, 0.0, 1.0), here.weed);
    }
    imageStore(mixture, pixel,
               vec4(here.waters, here.river_share,
                    floating.bubbles > least_bubbles ? -floating.bubbles : here.crest_m));
    vec3 tint = vec3(1.0);
    if (has(with_paint) && floating.foam > 0.0) { // the greater water's, as its texture is
        tint =
            foam_color_of(material_at((here.river_share > 0.5 ? here.waters.y : here.waters.x) + fresh_load));
    }
    imageStore(cover, pixel,
               vec4(sqrt(floating.albedo + floating.foam * foam_albedo * tint), floating.share));
}

void store_surface(ivec2 pixel, bool water, float view_depth, bool wet_lens) {
    uint found =
        water ? floatBitsToUint(view_depth) & ~wet_lens_flag | (wet_lens ? wet_lens_flag : 0u) | water_flag
        : wet_lens ? only_wet_lens
                   : 0u;
    imageStore(new_surface, pixel, vec4(uintBitsToFloat(found)));
    if (has(with_wet_lens) && wet_lens && !water) {
        imageStore(shading, pixel, vec4(0.0));
    }
}

#endif
