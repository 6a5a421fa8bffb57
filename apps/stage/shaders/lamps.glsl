// The scene's lamps. They cast no shadows.

layout(std430, binding = lights_binding) readonly buffer Lights {
    LightParams lights[];
};

// The share of a lamp's intensity that leaves in the direction `away`.
float beam(LightParams light, vec3 away) {
    return light.cone_cosine <= -1.0 ? 1.0
                                     : smoothstep(light.cone_cosine, mix(light.cone_cosine, 1.0, 0.3) + 1e-5,
                                                  dot(away, light.direction));
}

// The inverse square, windowed to end at the lamp's range (Karis 2013).
vec3 lamp_irradiance(vec3 relative, vec3 normal) {
    vec3 sum = vec3(0.0);
    for (int index = 0; index < scenery.light_count; ++index) {
        LightParams light = lights[index];
        vec3 away = relative - scenery.camera - light.position;
        float squared_m2 = max(dot(away, away), globe_radius_m * globe_radius_m);
        float reach = squared_m2 / (light.range_m * light.range_m);
        float window = max(1.0 - reach * reach, 0.0);
        away *= inversesqrt(squared_m2);
        // A little light comes back from the ground around, which is what shows a lamp's own post.
        float caught = (max(-dot(away, normal), 0.0) + 0.06) * beam(light, away);
        sum += light.intensity * (caught * window * window / squared_m2);
    }
    return sum;
}

// The game's block light loses a level with each metre.
float block_light_level(vec3 relative) {
    float level = 0.0;
    for (int index = 0; index < scenery.light_count; ++index) {
        level = max(level, 15.0 - distance(relative - scenery.camera, lights[index].position));
    }
    return level;
}

// Held to a few times white: the water mirrors the lamp itself, and would count a true globe twice.
vec3 globe_radiance(int index) {
    vec3 radiance = lights[index].intensity / (pi * globe_radius_m * globe_radius_m);
    return radiance / (1.0 + 0.6 * tarn_brightest(radiance)) + 0.2 * ambience.sky_irradiance;
}

// Light that damp air scatters once, evenly, along the first `length_m` of a ray.
vec3 lamp_halos(vec3 direction, float length_m) {
    float scattering_per_m = 1.5e-3 * (1.0 + 2.0 * ambience.wetness) * scenery.night_lights;
    vec3 sum = vec3(0.0);
    for (int index = 0; index < scenery.light_count; ++index) {
        LightParams light = lights[index];
        vec3 position = light.position + scenery.camera;
        float along_m = dot(position, direction);
        vec3 miss = along_m * direction - position;
        float miss_m = max(length(miss), globe_radius_m);
        float angle = atan(length_m - along_m, miss_m) + atan(along_m, miss_m);
        sum += light.intensity *
               (beam(light, miss / miss_m) * angle / miss_m * fade(0.0, 0.25 * light.range_m, miss_m));
    }
    return sum * scattering_per_m / (4.0 * pi);
}
