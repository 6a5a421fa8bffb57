// What each pixel of water mirrors. The planar image comes first, then the host's frame, then the cube map.
// Each of the three shaders that include this leaves out what a frame lacks, which a software driver would
// pay for.
#ifndef TARN_RENDER_REFLECTIONS_GLSL
#define TARN_RENDER_REFLECTIONS_GLSL

#define FIELD_AS_BAKED // only the bed is looked up, and no tide moves that
#include "render/passes/normals/leader.glsl"
#include "render/passes/reflections/mirrored_bed.glsl"
#include "render/passes/reflections/trace.glsl"
#ifdef PLACED_CUBE
#include "render/passes/reflections/placed_cube.glsl"
#endif
#ifdef PLANAR_IMAGE
#include "render/passes/reflections/planar.glsl"
#endif

layout(local_size_x = group_side, local_size_y = group_side) in;
uniform textureCube surroundings;
// Exposed radiance, and 1 more than the pixels that roughness smears it by. 0 where there is no water.
layout(rgba16f) writeonly uniform image2D mirror;
// Each ray's Trace::step, in the frame before and in this one.
uniform texture2D old_steps;
layout(r32f) writeonly uniform image2D new_steps;

int remembered_step(vec3 position) {
    vec4 clip = frame_block.bulky.last_clip_from_relative * vec4(position, 1.0);
    vec2 pixel = clamp((0.5 + 0.5 * clip.xy / max(clip.w, 1e-6)) * ScreenSize, vec2(0.0), ScreenSize - 1.0);
    return int(load(old_steps, ivec2(pixel) / patch_size()).x);
}

// The median of five pixels, no three of them in line: a thin line cannot reach it, so it cannot flicker.
vec3 steady_radiance(vec2 pixel, bool wanted) {
    const ivec2 digits = ivec2(0x01342, 0x23410); // of each pixel's x and y, plus 2
    if (has(with_low_quality)) {
        return scene_radiance(pixel);
    }
    vec3 least = vec3(largest_half), second = least, third = least;
    for (int left = wanted ? 5 : 0; left > 0; --left) {
        ivec2 offset = (digits >> 4 * (left - 1) & 15) - 2;
        ivec2 texel =
            ivec2(clamp(pixel + vec2(offset * frame.reflection_filter), vec2(0.0), ScreenSize - 1.0));
        vec3 exposed = load(scene_color, texel).rgb;
        third = min(third, max(second, exposed));
        second = min(second, max(least, exposed));
        least = min(least, exposed);
    }
    return wanted ? max(third, 0.0) / frame.pre_exposure : vec3(0.0);
}

vec3 cube_radiance(vec3 direction, float spread_texels) {
    return textureLod(samplerCube(surroundings, linear_sampler), direction,
                      log2(max(0.5 * spread_texels, 1.0)))
        .rgb;
}

Sighting over(Sighting first, Sighting behind) {
    return Sighting(
        mix(behind.radiance, first.radiance, first.trust), 1.0,
        1.0 / mix(1.0 / max(behind.distance_m, 1e-3), 1.0 / max(first.distance_m, 1e-3), first.trust));
}

// `met.trust` is narrow at the frame's sides, as rays run up it. From below, what replaces it is less exact.
Sighting from_below(Facet facet, vec3 direction, Trace met, Sighting planar, float spread_texels) {
    const vec2 wide_fade = vec2(0.0, 0.1); // shares of the frame
    float to_bed_m = distance_to_bed(facet, direction);
    vec3 point = facet.position + direction * to_bed_m;
    Sighting bed = Sighting(guessed_bed(point), 1.0, to_bed_m);
#ifdef PLACED_CUBE
    if (outskirts.cube_position.w != 0.0) {
        bed.radiance = cube_radiance(point - outskirts.cube_position.xyz, spread_texels);
    }
#endif
    float trust = met.trust * ramp(wide_fade, frame_margin(met.pixel));
    bed = over(planar, over(Sighting(steady_radiance(met.pixel, trust > 0.0), trust, met.distance_m), bed));
    bed.radiance = through_depths(bed.radiance, direction, bed.distance_m);
    return bed;
}

Sighting from_above(vec3 position, vec3 direction, Trace met, Sighting planar, float spread,
                    float spread_texels) {
    const float sky_m = 1e4;
    const vec2 sharp_spread_texels = vec2(2.0, 8.0);
    const float brightest = 4.0; // times the cube map's sky
    // Rough water sends a grazing ray well up into the sky.
    vec3 skyward = vec3(direction.x, length(vec2(direction.y, 0.5 * spread)), direction.z);
    vec3 screen = screen_from_relative(sky_m * skyward);
    vec2 in_sky = screen.xy / max(screen.z, 1e-3);
    float sky_in_frame = ramp(edge_fade, frame_margin(in_sky)) *
                         float(frame.screen_reflections != 0 && screen.z > 0.0 && nearness_at(in_sky) == 0.0);
    Sighting around = Sighting(vec3(0.0), 1.0, sky_distance_m);
#ifdef PLACED_CUBE
    const vec2 growth_by_spread = vec2(1.25, 8.0);
    const vec2 low_quality_growth = vec2(2.0, 8.0);
    vec2 line = skyline_towards(skyward);
    float unknown = worth_marching(skyward, line, spread) * (1.0 - planar.trust) *
                    (met.hidden ? 1.0 : 1.0 - sky_in_frame);
    Landfall land = march_land(position, skyward,
                               on_line(has(with_low_quality) ? low_quality_growth : growth_by_spread, spread),
                               unknown > 0.0 && met.trust < 1.0);
    land.share *= unknown;
    sky_in_frame *= land.grounded ? 1.0 - land.share : 1.0;
    around.distance_m = 1.0 / max(land.nearness * land.share, 1.0 / sky_distance_m);
    skyward = placed_direction(position, skyward, land, line, 0.5 * spread);
#endif
    around.radiance = cube_radiance(skyward, spread_texels);

    // The host's images have the sky in finer detail than its cube map. Its frame has the sun as well, which
    // is cut off.
    float sharpness = fade_out(sharp_spread_texels, spread_texels);
    float trust = met.trust > 0.0 ? met.trust : sharpness * sky_in_frame;
    Sighting seen =
        Sighting(steady_radiance(met.trust > 0.0 ? met.pixel : in_sky, trust > 0.0 && planar.trust < 1.0),
                 trust, met.distance_m);
    if (met.trust == 0.0) {
        seen.radiance *= min(brightest * length(around.radiance) / max(length(seen.radiance), 1e-9), 1.0);
    }
#ifdef PLANAR_IMAGE
    planar.radiance =
        mix(around.radiance, planar.radiance, planar.distance_m < sky_distance_m ? 1.0 : sharpness);
#endif
    return over(planar, over(seen, around));
}

void main() {
    const float spread_per_roughness = 1.41; // radians, in the plane of the ray
    const float face_radians = 1.6;          // of the cube map
    const float longest_smear = 0.035;       // of the frame's height
    ivec2 texel = listed_texel(patch_size());
    if (any(greaterThanEqual(texel * patch_size(), ivec2(ScreenSize)))) {
        return;
    }
    Leader leader = leader_of(texel, water_flag);
    if (leader.found == 0u) {
        imageStore(mirror, texel, vec4(0.0));
        return;
    }
    Facet facet = facet_of(leader.pixel, leader.found);
    vec3 direction = reflect(-facet.to_eye, facet.seen_normal);
    direction.y =
        facet.from_below ? -abs(direction.y) : abs(direction.y); // the next wave turns a stray ray back
    float spread = spread_per_roughness * facet.roughness;
#ifdef PLANAR_IMAGE
    Sighting planar = trace_planar(facet.position, direction);
#else
    Sighting planar = Sighting(vec3(0.0), 0.0, sky_distance_m);
#endif
    Trace met = missed;
    if (frame.screen_reflections != 0 && planar.trust < 1.0) {
        met = trace_screen(facet.position, direction, has(with_reuse) ? remembered_step(facet.position) : 0);
    }
    if (has(with_reuse)) {
        imageStore(new_steps, texel, vec4(met.step));
    }
    float spread_texels = spread * float(textureSize(surroundings, 0).x) / face_radians;
    Sighting seen = facet.from_below
                        ? from_below(facet, direction, met, planar, spread_texels)
                        : from_above(facet.position, direction, met, planar, spread, spread_texels);
    // A reflection is sharp where it meets its object.
    float leverage = seen.distance_m / (seen.distance_m + length(facet.position));
    float smear = min(0.5 * spread * leverage / pixel_span(1.0), longest_smear * ScreenSize.y);
    imageStore(mirror, texel,
               vec4(clamp(seen.radiance * frame.pre_exposure, 0.0, largest_half),
                    is_orthographic() ? 1.0 : 1.0 + smear));
}

#endif
