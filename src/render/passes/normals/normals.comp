#version 460
#extension GL_GOOGLE_include_directive : require
// Settles which pixels show water, and gives each its depth, slope, water types and foam. One invocation a
// patch.
#define NO_SPARE_STORAGE_IMAGE
#include "render/passes/hulls/in_hull.glsl"
#include "render/passes/normals/patch.glsl"
#include "render/passes/normals/rain.glsl"
#include "render/passes/normals/surface.glsl"
#include "render/passes/ripples/stirred.glsl"
#include "render/passes/tessellation/hits.glsl"
#include "render/shaderlib/scene.glsl"

layout(local_size_x = group_side, local_size_y = group_side) in;
layout(r32f) writeonly uniform image2D new_surface;
// The slopes along x and z, their unresolved deviation, and the still depth.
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
        uint depth = hit_at(clamp(pixel + offset, ivec2(0), ivec2(ScreenSize) - 1)).y;
        votes += int(depth != 0u ? (depth & 1u) != 0u : ray.y < frame.camera_water.x * scene_inverse);
    }
    return frame.lens == lens_in_water || votes > voters / 2;
}

// From this pixel to where its water was in the frame before, both without jitter.
void store_motion(ivec2 pixel, vec3 position, vec3 velocity) {
    vec4 clip = frame.last_clip_from_relative * vec4(position - velocity * frame.elapsed_s, 1.0);
    vec2 before = (0.5 + 0.5 * clip.xy / max(clip.w, 1e-6)) * ScreenSize;
    motion[pixel.y * int(ScreenSize.x) + pixel.x] =
        packHalf2x16(clamp(before - (vec2(pixel) + 0.5 - frame.jitter_pixels), -largest_half, largest_half));
}

struct Pixel {
    ivec2 place;
    bool waiting; // it has a hit, and has not been shaded
    float distance;
    vec3 position;
    vec2 rest;
    float solid_m; // how far the straight ray runs under water
    uint found;    // for the surface image
};

Pixel pixel_at(ivec2 place) {
    Pixel pixel = Pixel(place, false, 0.0, vec3(0.0), vec2(0.0), 0.0, 0u);
    if (all(lessThan(place, ivec2(ScreenSize)))) {
        uvec2 hit = hit_at(place);
        vec3 ray = pixel_ray(vec2(place) + 0.5);
        float scene_inverse = scene_inverse_depth(place);
        if (has(with_wet_lens) && lens_is_wet(place, ray, scene_inverse)) {
            pixel.found = only_wet_lens;
            imageStore(shading, place, vec4(0.0));
        }
        pixel.waiting = uintBitsToFloat(hit.y) > scene_inverse && !in_hull(place).x;
        pixel.distance = 1.0 / max(uintBitsToFloat(hit.y), 1e-30);
        pixel.position = pixel_point(vec2(place) + 0.5, pixel.distance);
        pixel.rest = pixel.position.xz - unpackHalf2x16(hit.x);
        pixel.solid_m = length(ray) * (1.0 / max(scene_inverse, 1e-9) - pixel.distance);
    }
    return pixel;
}

// Not across the outline of a crest, nor where a shore or something in the water is near.
bool can_share(Pixel pixel, Pixel lead, Field field, Footprint footprint) {
    const float widest_pixels = 4.0;
    const float shore_clearance = 3.0; // times as far as they are apart
    const float solid_tolerance_m = 0.03;
    float apart_m = distance(pixel.rest, lead.rest);
    float usual_m = length(footprint.across) + (patch_size().y > 1 ? length(footprint.down) : 0.0);
    return pixel.waiting &&
           (pixel.place == lead.place ||
            (apart_m < widest_pixels * usual_m && field.shore_m > shore_clearance * apart_m &&
             abs(min(pixel.solid_m, edge_foam_m) - min(lead.solid_m, edge_foam_m)) < solid_tolerance_m));
}

void shade(inout Pixel pixel, Field field, Patch shared_part, vec2 slope) {
    const float steepest_stirring = 0.8;
    const float most_variance = 0.25;
    const float least_bubbles = 0.02;
    vec2 moved = pixel.rest + shared_part.moved;
    float width_m = shared_part.patterns.width_m;
    Stirred stirred = stirred_at(vec3(pixel.rest.x, field.level, pixel.rest.y), moved);
    vec3 rain = has(with_rain) ? rain_rings(pixel.rest + frame.camera_place_m, width_m) : vec3(0.0);
    // Ripples too fine for the pixel would sparkle, and become roughness instead.
    float resolved = fade_out(fine_detail_pixel_m, width_m);
    vec3 slopes = rain + vec3(slope + resolved * clamp(stirred.slope, -steepest_stirring, steepest_stirring),
                              shared_part.lost_variance +
                                  (1.0 - resolved * resolved) * dot(stirred.slope, stirred.slope));
    pixel.found = floatBitsToUint(pixel.distance) & ~wet_lens_flag | pixel.found & wet_lens_flag | water_flag;
    // Slopes that a pixel cannot show become roughness, so that glitter neither sparkles nor fades far off.
    imageStore(shading, pixel.place,
               vec4(slopes.xy, sqrt(min(slopes.z, most_variance)),
                    field.shore_m > 0.0 ? field.depth_m : min(field.depth_m, 0.0)));

    float foam = clamp(shared_part.foam_gain * max(shared_part.foam, stirred.foam), 0.0, 1.0);
    Cover floating =
        cover_at(shared_part.patterns, pixel.rest, field.flow, shared_part.foam_drag, foam, shared_part.weed);
    imageStore(mixture, pixel.place,
               vec4(field.waters, field.river_share,
                    floating.bubbles > least_bubbles ? -floating.bubbles : shared_part.crest_m));
    imageStore(cover, pixel.place, vec4(sqrt(floating.albedo), floating.share));
    if (has(with_motion)) {
        store_motion(pixel.place, pixel.position, shared_part.velocity);
    }
    pixel.waiting = false;
}

// Shades the first pixel that waits, and those that can share with it. The patch is a b above c d.
void shade_next(inout Pixel a, inout Pixel b, inout Pixel c, inout Pixel d) {
    const float overhang_texels = 1.5; // past the shore
    const float least_pitch = 0.03;
    Pixel lead = a.waiting ? a : b.waiting ? b : c.waiting ? c : d;
    Field field = field_at(vec3(lead.rest.x, lead.position.y, lead.rest.y));
    // Where the grid steps from one body down to another, it spans a gap that holds no water.
    float leeway_m = table.bound_m + frame.stirred_m +
                     field.texel_m * (level_leeway_texels + length(field.level_slope)) +
                     level_leeway_per_m * lead.distance;
    if (abs(lead.position.y - field.level) < leeway_m && field.shore_m > -overhang_texels * field.texel_m) {
        vec2 centre = vec2(lead.place) + 0.5;
        Footprint footprint = footprint_of(
            pixel_ray(centre), pixel_point(centre + vec2(1.0, 0.0), lead.distance) - lead.position,
            pixel_point(centre + vec2(0.0, 1.0), lead.distance) - lead.position,
            max(length(field.level_slope), least_pitch));
        Patch both = patch_at(field, lead.rest, vec3(b.rest.x, c.rest.x, d.rest.x) - lead.rest.x,
                              vec3(b.rest.y, c.rest.y, d.rest.y) - lead.rest.y, footprint, lead.solid_m);
        if (a.waiting) {
            shade(a, field, both, vec2(both.slope_x.x, both.slope_z.x));
        }
        if (patch_size().x > 1 && can_share(b, lead, field, footprint)) {
            shade(b, field, both, vec2(both.slope_x.y, both.slope_z.y));
        }
        if (patch_size().y > 1 && can_share(c, lead, field, footprint)) {
            shade(c, field, both, vec2(both.slope_x.z, both.slope_z.z));
        }
        if (patch_size().y > 1 && can_share(d, lead, field, footprint)) {
            shade(d, field, both, vec2(both.slope_x.w, both.slope_z.w));
        }
    }
    a.waiting = false;
    b.waiting = b.waiting && b.place != lead.place;
    c.waiting = c.waiting && c.place != lead.place;
    d.waiting = d.waiting && d.place != lead.place;
}

void store_surface(Pixel pixel) {
    if (all(lessThan(uvec2(pixel.place), uvec2(ScreenSize)))) {
        imageStore(new_surface, pixel.place, vec4(uintBitsToFloat(pixel.found)));
    }
}

// No barrier() may be added here: SwiftShader then takes minutes and gigabytes to compile this.
void main() {
    ivec2 corner = listed_texel(patch_size()) * patch_size();
    bool across = patch_size().x > 1;
    bool down = patch_size().y > 1;
    Pixel none = Pixel(ivec2(-1), false, 0.0, vec3(0.0), vec2(0.0), 0.0, 0u);
    Pixel a = pixel_at(corner);
    Pixel b = across ? pixel_at(corner + ivec2(1, 0)) : none;
    Pixel c = down ? pixel_at(corner + ivec2(0, 1)) : none;
    Pixel d = down ? pixel_at(corner + 1) : none;
    if (a.waiting || b.waiting || c.waiting || d.waiting) {
        do {
            shade_next(a, b, c, d);
        } while (b.waiting || c.waiting || d.waiting);
    }
    store_surface(a);
    if (across) {
        store_surface(b);
    }
    if (down) {
        store_surface(c);
        store_surface(d);
    }
}
