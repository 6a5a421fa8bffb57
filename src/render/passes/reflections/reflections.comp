#version 460
#extension GL_GOOGLE_include_directive : require
// What each pixel of water mirrors: the host's frame where a ray meets it, and the surroundings elsewhere.
#include "render/passes/normals/facet.glsl"
#include "render/passes/normals/leader.glsl"
#include "render/passes/reflections/trace.glsl"
#include "render/shaderlib/volume.glsl"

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

vec3 exposed_at(vec2 pixel, vec2 offset) {
    ivec2 texel = ivec2(clamp(pixel + offset * float(frame.reflection_filter), vec2(0.0), ScreenSize - 1.0));
    return load(scene_color, texel).rgb;
}

// The median of five pixels, no three of them in line: a thin line cannot reach it, so it cannot flicker.
vec3 steady_radiance(vec2 pixel) {
    if (has(with_low_quality)) {
        return scene_radiance(pixel);
    }
    vec3 a = exposed_at(pixel, vec2(0.0, -2.0));
    vec3 b = exposed_at(pixel, vec2(2.0, -1.0));
    vec3 c = exposed_at(pixel, vec2(1.0, 2.0));
    vec3 d = exposed_at(pixel, vec2(-1.0, 1.0));
    vec3 e = exposed_at(pixel, vec2(-2.0, 0.0));
    vec3 low = max(min(a, b), min(c, d));
    vec3 high = min(max(a, b), max(c, d));
    return clamp(max(min(low, high), min(max(low, high), e)), 0.0, largest_half) / frame.pre_exposure;
}

// A ray that finds nothing on screen ends on a level bed of a usual shade.
vec3 mirrored_below(Facet facet, vec3 direction, Trace met, vec3 seen) {
    const float bed_albedo = 0.14;
    const float least_pitch = 0.01;
    Material material = material_of(frame.camera_water.yzw);
    float to_bed_m = max(facet.still_depth_m, 0.0) / max(-direction.y, least_pitch);
    float length_m = min(mix(to_bed_m, met.distance_m, met.trust), out_of_sight_m);
    seen = mix(bed_albedo / pi * (frame.sky_irradiance.rgb + sun_on_level()), seen, met.trust);
    return seen * exp(-length_m * (material.view_loss.rgb - direction.y * material.light_loss.rgb)) +
           scattered_along(0.0, direction, length_m, material);
}

void main() {
    const float spread_per_roughness = 1.41; // radians, in the plane of the ray
    const float sky_m = 1e4;
    const float longest_smear = 0.035; // of the frame's height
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
    Trace met = missed;
    if (frame.screen_reflections != 0) {
        met = trace_screen(facet.position, direction, has(with_reuse) ? remembered_step(facet.position) : 0);
    }
    if (has(with_reuse)) {
        imageStore(new_steps, texel, vec4(met.step));
    }
    // Rough water sends a grazing ray well up into the sky.
    float spread = spread_per_roughness * facet.roughness;
    vec3 skyward = vec3(direction.x, length(vec2(direction.y, 0.5 * spread)), direction.z);
    vec3 screen = screen_from_relative(sky_m * skyward);
    vec2 in_sky = screen.xy / max(screen.z, 1e-3);
    vec3 seen = steady_radiance(met.trust > 0.0 ? met.pixel : in_sky);
    vec3 color;
    if (facet.from_below) {
        color = mirrored_below(facet, direction, met, seen);
    } else {
        const float face_radians = 1.6; // of the cube map
        float spread_texels = spread * float(textureSize(surroundings, 0).x) / face_radians;
        vec3 around = textureLod(samplerCube(surroundings, linear_sampler), skyward,
                                 log2(max(0.5 * spread_texels, 1.0)))
                          .rgb;
        // The host's frame has the sky in finer detail than its cube map. It has the sun as well, which is
        // cut off.
        vec2 margin = min(in_sky, ScreenSize - in_sky) / ScreenSize;
        const vec2 sharp_spread_texels = vec2(2.0, 8.0);
        float sharper = ramp(edge_fade, min(margin.x, margin.y)) *
                        fade_out(sharp_spread_texels, spread_texels) *
                        float(frame.screen_reflections != 0 && screen.z > 0.0 && nearness_at(in_sky) == 0.0);
        const float brightest = 4.0; // times the cube map's sky
        color =
            met.trust > 0.0
                ? mix(around, seen, met.trust)
                : mix(around, seen * min(brightest * length(around) / max(length(seen), 1e-9), 1.0), sharper);
    }
    // A reflection is sharp where it meets its object.
    float leverage = met.distance_m / (met.distance_m + length(facet.position));
    float smear = min(0.5 * spread * leverage / pixel_span(1.0), longest_smear * ScreenSize.y);
    imageStore(
        mirror, texel,
        vec4(clamp(color * frame.pre_exposure, 0.0, largest_half), is_orthographic() ? 1.0 : 1.0 + smear));
}
