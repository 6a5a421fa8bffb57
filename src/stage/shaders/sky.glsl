// The sky's table, fair-weather clouds and the sun's disc.

layout(binding = sky_binding) uniform sampler2D sky_table; // see atmosphere.hpp

vec3 clear_sky(vec3 direction) {
    vec2 sun = scenery.sun_direction.xz;
    float cosine =
        dot(direction.xz, sun) * inversesqrt(max(dot(direction.xz, direction.xz) * dot(sun, sun), 1e-12));
    vec2 place = sqrt(vec2(acos(clamp(cosine, -1.0, 1.0)) / pi, max(direction.y, 0.0)));
    vec2 size = vec2(textureSize(sky_table, 0));
    return textureLod(sky_table, (place * (size - 1.0) + 0.5) / size, 0.0).rgb;
}

const float cloud_depth_m = 900.0;

// Positive inside a cloud, and then its gradient per metre. `point.y` is measured from the clouds' base.
vec4 cloud_field(vec3 point, float footprint_m) {
    vec3 broad = noise(point.xz / 7000.0 + vec2(3.7, 1.2));
    vec3 heaps = noise(octave_turn * point.xz / 1900.0);
    float rise = point.y / cloud_depth_m;
    vec4 field = vec4(0.35 * broad.x + 0.62 * heaps.x - 0.3 - 0.75 * rise * rise, 0.0,
                      -1.5 * rise / cloud_depth_m, 0.0);
    field.yw = 0.62 * (heaps.yz * octave_turn) / 1900.0;
    float wavelength_m = 620.0;
    float weight = 0.3;
    for (int octave = 0; octave < 3; ++octave) {
        vec4 billow = noise(point / wavelength_m + 0.37 * float(octave + 1));
        field +=
            weight * resolved(wavelength_m, footprint_m) * vec4(billow.x, 0.5 * billow.yzw / wavelength_m);
        wavelength_m *= 0.37;
        weight *= 0.46;
    }
    field.x -= 0.6 * smoothstep(0.12, 0.0, rise); // a flat base
    return field;
}

// Light from the clouds along a ray, and in alpha how much of the sky behind them shows.
vec4 clouds(vec3 direction, vec3 behind, bool wanted) {
    const int steps = 20;
    float climb = max(direction.y, 0.02);
    float step_m = cloud_depth_m / (climb * float(steps));
    float distance_m = scenery.cloud_base_m / climb;
    float clarity = exp(-distance_m / 45000.0) * smoothstep(0.02, 0.09, direction.y);
    vec2 origin = pattern_from_relative(vec3(0.0)).xz;
    float forward = pow(max(dot(direction, scenery.sun_direction), 0.0), 8.0);
    vec3 light = vec3(0.0);
    float through = 1.0;
    float last = -1.0;
    for (int index = 0; wanted && clarity > 0.0 && index < steps && through > 0.02; ++index) {
        float along_m = (float(index) + 0.5) * step_m;
        vec2 over = origin + direction.xz * (distance_m + along_m);
        vec4 field = cloud_field(vec3(over.x, along_m * climb, over.y),
                                 max(distance_m * 2.0 * sample_rad(), 0.3 * step_m));
        // The mean of the field's positive part over the step, which hides the steps.
        float high = max(field.x, last);
        float inside = high > 0.0 ? (high + max(min(field.x, last), 0.0)) * 0.5 * high /
                                        max(high - min(min(field.x, last), 0.0), 1e-5)
                                  : 0.0;
        last = field.x;
        float opacity = 1.0 - exp(-inside * min(step_m, 150.0) * 0.07);
        // How deep the point lies on the way to the sun, by the field's slope.
        float buried = max(field.x + 260.0 * dot(field.yzw, scenery.sun_direction) +
                               0.25 * (1.0 - along_m * climb / 350.0),
                           0.0);
        float sunlit = 0.04 + (0.2 + 0.35 * forward) * exp(-4.0 * buried);
        light += through * opacity * (scenery.cloud_sun_irradiance * sunlit + scenery.sky_irradiance * 0.3);
        through *= 1.0 - opacity;
    }
    through = max(through - 0.02, 0.0) / 0.98;
    return vec4(mix(behind * (1.0 - through), light, clarity), through);
}

// Without `with_clouds` the march is skipped, for pixels that the ground covers.
vec3 sky_radiance(vec3 direction, bool with_clouds) {
    vec3 clear = clear_sky(direction);
    clear = mix(clear, FogColor.rgb,
                0.6 * smoothstep(0.06, 0.0, direction.y) + 0.4 * smoothstep(0.0, -0.03, direction.y));
    const float sun_rad = 0.00465;
    float disc =
        clamp((sun_rad - distance(direction, scenery.sun_direction)) / (2.0 * sample_rad()) + 0.5, 0.0, 1.0);
    vec3 sun = scenery.sun_irradiance *
               (scenery.sun_disc * disc * step(0.0, direction.y) / (pi * sun_rad * sun_rad));
    vec4 cloud = clouds(direction, clear, with_clouds);
    return cloud.rgb + cloud.a * (clear + sun * cloud.a);
}
