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

const float cloud_depth_m = 1100.0;

// Positive inside a cloud, and then its gradient per metre. `point.y` is measured from the clouds' base.
vec4 cloud_field(vec3 point, float footprint_m) {
    vec3 broad = noise(point.xz / 7000.0 + vec2(3.7, 1.2));
    vec3 heaps = noise(octave_turn * point.xz / 2300.0);
    float rise = point.y / cloud_depth_m;
    vec4 field =
        vec4(0.32 * broad.x + 0.62 * heaps.x - 0.27 - rise * rise, 0.0, -2.0 * rise / cloud_depth_m, 0.0);
    field.yw = 0.62 * (heaps.yz * octave_turn) / 2300.0;
    float wavelength_m = 760.0;
    float weight = 0.3;
    // Far outside a cloud, the finer octaves could not reach it.
    for (int octave = 0; octave < 5 && field.x > -2.0 * weight && wavelength_m > footprint_m; ++octave) {
        vec4 billow = noise(point / wavelength_m + 0.37 * float(octave + 1));
        field +=
            weight * resolved(wavelength_m, footprint_m) * vec4(billow.x, 0.45 * billow.yzw / wavelength_m);
        wavelength_m *= 0.4;
        weight *= 0.53;
    }
    field.x -= 0.5 * fade(0.0, 0.16, rise); // a flat base
    return field;
}

// Light from the clouds along a ray, and in alpha how much of the sky behind them shows.
vec4 clouds(vec3 direction, vec3 behind, bool wanted) {
    float climb = max(direction.y, 0.02);
    float base_m = scenery.cloud_base_m / climb;
    float clarity = exp(-base_m / 40000.0) * smoothstep(0.02, 0.09, direction.y);
    float footprint_m = base_m * 3.0 * sample_rad();
    float least_step_m = max(22.0, 1.5 * footprint_m);
    vec2 origin = pattern_from_relative(vec3(0.0)).xz;
    float forward = pow(max(dot(direction, scenery.sun_direction), 0.0), 8.0);
    vec3 light = vec3(0.0);
    float through = 1.0;
    float along_m = wanted && clarity > 0.0 ? 2.0 * least_step_m * pixel_noise(gl_FragCoord.xy) : 1e9;
    for (int index = 0; index < 64 && along_m * climb < cloud_depth_m && through > 0.02; ++index) {
        vec2 over = origin + direction.xz * (base_m + along_m);
        float rise_m = along_m * climb;
        vec4 field = cloud_field(vec3(over.x, rise_m, over.y), footprint_m);
        float opacity = 1.0 - exp(-max(field.x, 0.0) * least_step_m * 0.075);
        // How deep the point lies on the way to the sun, by the field's slope.
        float buried =
            max(field.x + 210.0 * dot(field.yzw, scenery.sun_direction) + 0.36 * (1.0 - rise_m / 420.0), 0.0);
        float sunlit = 0.02 + (0.36 + 0.3 * forward) * exp(-4.6 * buried);
        light += through * opacity * (scenery.cloud_sun_irradiance * sunlit + scenery.sky_irradiance * 0.34);
        through *= 1.0 - opacity;
        along_m += max(least_step_m, -field.x * mix(750.0, 300.0, climb));
    }
    through = max(through - 0.02, 0.0) / 0.98;
    return vec4(mix(behind * (1.0 - through), light, clarity), through);
}

// Without `with_clouds` the march is skipped, for pixels that the ground covers.
vec3 sky_radiance(vec3 direction, bool with_clouds) {
    vec3 clear = clear_sky(direction);
    clear =
        mix(clear, FogColor.rgb, 0.6 * fade(0.0, 0.1, direction.y) + 0.4 * fade(-0.04, 0.015, direction.y));
    const float sun_rad = 0.00465;
    float disc =
        clamp((sun_rad - distance(direction, scenery.sun_direction)) / (2.0 * sample_rad()) + 0.5, 0.0, 1.0);
    vec3 sun = scenery.sun_irradiance *
               (scenery.sun_disc * disc * step(0.0, direction.y) / (pi * sun_rad * sun_rad));
    vec4 cloud = clouds(direction, clear, with_clouds);
    return cloud.rgb + cloud.a * (clear + sun * cloud.a);
}
