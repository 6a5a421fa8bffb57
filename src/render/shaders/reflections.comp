#version 460
#extension GL_GOOGLE_include_directive : require
// What each pixel of water mirrors: the host's frame where a ray meets it, and the surroundings elsewhere.
#include "render/shaders/frame.glsl"

#include "render/shaders/facet.glsl"
#include "render/shaders/volume.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = bind_surroundings) uniform samplerCube surroundings;
// Exposed radiance, and how many pixels roughness smears it by; that is negative where there is no water.
layout(binding = bind_mirror, rgba16f) writeonly uniform image2D mirror;

struct Trace {
    vec2 pixel;
    float trust;
    float distance_m;
};

// Marches across the screen, where one over depth is linear.
Trace trace_screen(vec3 position, vec3 direction) {
    const int steps = 24;
    vec3 from = screen_from_relative(position);
    float receding = -view_from_relative(direction).z;
    vec3 to = screen_from_relative(position + direction * min(0.9 * from.z / max(-receding, 1e-9), 1e5));
    vec3 start = vec3(from.xy, 1.0) / from.z;
    vec3 run = vec3(to.xy, 1.0) / to.z - start;
    vec2 room = mix(start.xy - 0.5, ScreenSize - 0.5 - start.xy, step(0.0, run.xy)) / max(abs(run.xy), 1e-3);
    run *= clamp(min(room.x, room.y), 0.0, 1.0);

    float clear = 0.0;
    float blocked = -1.0;
    for (int at = 1; at <= steps && blocked < 0.0; ++at) {
        float share = float(at) / float(steps);
        share *= 0.3 + 0.7 * share;
        vec3 point = start + run * share;
        float scene = scene_inverse_depth(point.xy);
        // Something much nearer than the ray's last step only hides the ray.
        if (scene > point.z && scene < 1.3 * max(point.z, start.z + run.z * clear)) {
            blocked = share;
        } else {
            clear = share;
        }
    }
    if (blocked < 0.0) {
        return Trace(vec2(0.0), 0.0, 1e6);
    }
    for (int halving = 0; halving < 5; ++halving) {
        float share = 0.5 * (clear + blocked);
        vec3 point = start + run * share;
        bool behind = scene_inverse_depth(point.xy) > point.z;
        blocked = behind ? share : blocked;
        clear = behind ? clear : share;
    }
    vec3 met = start + run * blocked;
    vec2 margin = min(met.xy, ScreenSize - met.xy) / ScreenSize;
    return Trace(met.xy, smoothstep(0.0, 0.002, margin.x) * smoothstep(0.0, 0.04, margin.y),
                 distance(position, pixel_point(met.xy, 1.0 / met.z)));
}

// The median of five pixels, no three of them in line: a thin line cannot reach it, so it cannot flicker.
vec3 steady_radiance(vec2 pixel) {
    pixel = floor(pixel) + 0.5;
    vec3 a = scene_radiance(pixel + vec2(0.0, -2.0));
    vec3 b = scene_radiance(pixel + vec2(2.0, -1.0));
    vec3 c = scene_radiance(pixel + vec2(1.0, 2.0));
    vec3 d = scene_radiance(pixel + vec2(-1.0, 1.0));
    vec3 e = scene_radiance(pixel + vec2(-2.0, 0.0));
    vec3 low = max(min(a, b), min(c, d));
    vec3 high = min(max(a, b), max(c, d));
    return max(min(low, high), min(max(low, high), e));
}

// The host's frame has the sky in finer detail than its cube map. It has the sun as well, which is cut off.
vec3 sharper_sky(vec3 direction, vec3 around) {
    vec3 screen = screen_from_relative(1e4 * direction);
    vec2 pixel = screen.xy / max(screen.z, 1e-3);
    vec2 margin = min(pixel, ScreenSize - pixel) / ScreenSize;
    float trust = smoothstep(0.0, 0.04, min(margin.x, margin.y)) *
                  float(screen.z > 0.0 && scene_inverse_depth(pixel) == 0.0);
    vec3 seen = frame.reflection_filter != 0 ? steady_radiance(pixel) : scene_radiance(pixel);
    return mix(around, seen * min(4.0 * length(around) / max(length(seen), 1e-9), 1.0), trust);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, ivec2(ScreenSize)))) {
        return;
    }
    Facet facet = facet_at(pixel);
    if (!facet.water) {
        imageStore(mirror, pixel, vec4(0.0, 0.0, 0.0, -1.0));
        return;
    }
    vec3 direction = reflect(-facet.to_eye, facet.seen_normal);
    direction.y =
        facet.from_below ? -abs(direction.y) : abs(direction.y); // the next wave turns a stray ray back
    Trace met = Trace(vec2(0.0), 0.0, 1e6);
    if (frame.screen_reflections != 0) {
        met = trace_screen(facet.position, direction);
    }
    vec3 seen = frame.reflection_filter != 0 ? steady_radiance(met.pixel) : scene_radiance(met.pixel);
    float spread = 1.41 * facet.roughness; // radians, in the plane of the ray
    vec3 color;
    if (facet.from_below) {
        Material material = material_of(frame.camera_water.yzw);
        // A ray that finds nothing on screen ends on a level bed of a usual shade.
        const float bed_albedo = 0.14;
        float to_bed_m = max(facet.still_depth_m, 0.0) / max(-direction.y, 0.01);
        float length_m = min(mix(to_bed_m, met.distance_m, met.trust), 1e3);
        seen = mix(bed_albedo / pi * (frame.sky_irradiance.rgb + sun_on_level()), seen, met.trust);
        color = seen * exp(-length_m * (material.view_loss.rgb - direction.y * material.light_loss.rgb)) +
                scattered_along(0.0, direction, length_m, material);
    } else {
        // Rough water sends a grazing ray well up into the sky.
        direction.y = length(vec2(direction.y, 0.5 * spread));
        float texel_angle = 1.6 / float(textureSize(surroundings, 0).x);
        vec3 around = textureLod(surroundings, direction, log2(max(0.5 * spread / texel_angle, 1.0))).rgb;
        if (frame.screen_reflections != 0 && spread < 8.0 * texel_angle) {
            around = mix(sharper_sky(direction, around), around, smoothstep(2.0, 8.0, spread / texel_angle));
        }
        color = mix(around, seen, met.trust);
    }
    // A reflection is sharp where it meets its object.
    float leverage = met.distance_m / (met.distance_m + length(facet.position));
    float smear = min(0.5 * spread * leverage / pixel_span(1.0), 0.035 * ScreenSize.y);
    imageStore(mirror, pixel,
               vec4(clamp(color * frame.pre_exposure, 0.0, 6e4), frame.orthographic != 0 ? 0.0 : smear));
}
