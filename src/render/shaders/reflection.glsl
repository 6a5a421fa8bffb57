// What the surface mirrors: the host's frame where a ray meets it, its surroundings elsewhere, and the sun.
layout(binding = bind_surroundings) uniform samplerCube surroundings;
layout(binding = bind_shadow) uniform sampler2D shadow_depth;

// Unpolarised. `ratio` is the index of refraction beyond the surface over the one before it.
float fresnel(float cosine, float ratio) {
    float squared = ratio * ratio - 1.0 + cosine * cosine;
    if (squared <= 0.0) {
        return 1.0;
    }
    float g = sqrt(squared);
    float a = (g - cosine) / (g + cosine);
    float b = (cosine * (g + cosine) - 1.0) / (cosine * (g - cosine) + 1.0);
    return 0.5 * a * a * (1.0 + b * b);
}

// Marches across the screen, where one over depth is linear. Gives the pixel met and how far to trust it.
vec3 trace_screen(vec3 position, vec3 direction) {
    const int steps = 24;
    vec3 from = screen_from_relative(position);
    float receding = -view_from_relative(direction).z;
    vec3 to = screen_from_relative(position +
                                   direction * (receding < -1e-3 ? min(0.9 * from.z / -receding, 1e5) : 1e5));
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
        if (scene > point.z && scene < 1.5 * max(point.z, start.z + run.z * clear)) {
            blocked = share;
        } else {
            clear = share;
        }
    }
    if (blocked < 0.0) {
        return vec3(0.0);
    }
    for (int halving = 0; halving < 5; ++halving) {
        float share = 0.5 * (clear + blocked);
        vec3 point = start + run * share;
        bool behind = scene_inverse_depth(point.xy) > point.z;
        blocked = behind ? share : blocked;
        clear = behind ? clear : share;
    }
    vec2 met = start.xy + run.xy * blocked;
    vec2 margin = min(met, ScreenSize - met) / ScreenSize;
    return vec3(met, smoothstep(0.0, 0.004, margin.x) * smoothstep(0.0, 0.05, margin.y));
}

vec3 mirrored(vec3 position, vec3 direction, float roughness) {
    float spread = 2.0 * roughness; // radians
    float texel_angle = 1.6 / float(textureSize(surroundings, 0).x);
    vec3 color = textureLod(surroundings, direction, log2(max(0.4 * spread / texel_angle, 1.0))).rgb;
    vec3 met = trace_screen(position, direction);
    if (met.z > 0.0) {
        // Rough water smears a reflection towards the viewer.
        vec2 smear = vec2(0.0, min(0.25 * spread * abs(ProjMat[1].y) * ScreenSize.y,
                                   0.3 * distance(met.xy, gl_FragCoord.xy)));
        vec3 seen =
            (scene_radiance(met.xy - smear) + scene_radiance(met.xy) + scene_radiance(met.xy + smear)) / 3.0;
        color = mix(color, seen, met.z);
    }
    return color;
}

float sunlit_share(vec3 position) {
    vec4 place = frame.shadow_from_relative * vec4(position, 1.0);
    place.xyz /= place.w;
    if (frame.has_shadow == 0 || place.xy != clamp(place.xy, 0.0, 1.0)) {
        return 1.0;
    }
    vec2 size = vec2(textureSize(shadow_depth, 0));
    vec2 texels = place.xy * size - 0.5;
    vec4 lit = step(min(place.z, 1.0), textureGather(shadow_depth, (floor(texels) + 1.0) / size));
    vec2 t = fract(texels);
    return mix(mix(lit.w, lit.z, t.x), mix(lit.x, lit.y, t.x), t.y);
}

// Facets with Gaussian slopes (Cox and Munk 1954), widened by the sun's disc.
vec3 sun_glitter(vec3 normal, vec3 to_eye, float roughness) {
    vec3 to_sun = frame.sun_direction.xyz;
    vec3 halfway = normalize(to_sun + to_eye + 1e-6);
    float variance = roughness * roughness + 4e-5;
    float facing = max(dot(normal, halfway), 1e-3);
    float squared = facing * facing;
    float density = exp((squared - 1.0) / (squared * variance)) / (pi * variance * squared * squared);
    float seen = max(dot(normal, to_eye), 0.0) + 0.4 * roughness + 1e-3;
    return frame.sun_irradiance.rgb * smoothstep(0.0, 0.02, to_sun.y) *
           fresnel(max(dot(halfway, to_eye), 0.0), water_index) * density / (4.0 * seen);
}
