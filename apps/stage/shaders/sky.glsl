// The sky's table, clouds, sun, moon and stars; or a scene's image; or the game's flat colours.

layout(binding = sky_binding) uniform sampler2D sky_table; // see atmosphere.hpp; or the image

vec3 clear_sky(vec3 direction) {
    vec2 sun = ambience.sun_direction.xz;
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
    vec4 field = vec4(0.32 * broad.x + 0.62 * heaps.x - 0.27 + 0.75 * ambience.overcast - rise * rise, 0.0,
                      -2.0 * rise / cloud_depth_m, 0.0);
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
    float clarity =
        tarn_apply_cloud_fog(vec4(exp(-base_m / 90000.0)), base_m).a * smoothstep(0.02, 0.09, direction.y);
    float footprint_m = base_m * 3.0 * sample_rad();
    float least_step_m = max(22.0, 1.5 * footprint_m);
    vec2 origin = pattern_from_relative(vec3(0.0)).xz;
    float forward = pow(max(dot(direction, ambience.sun_direction), 0.0), 8.0);
    vec3 light = vec3(0.0);
    float through = 1.0;
    float along_m = wanted && clarity > 0.0 ? 2.0 * least_step_m * pixel_noise(gl_FragCoord.xy) : 1e9;
    for (int index = 0; index < 64 && along_m * climb < cloud_depth_m && through > 0.02; ++index) {
        vec2 over = origin + direction.xz * (base_m + along_m);
        float rise_m = along_m * climb;
        vec4 field = cloud_field(vec3(over.x, rise_m, over.y), footprint_m);
        float opacity = 1.0 - exp(-max(field.x, 0.0) * least_step_m * 0.075);
        // How deep the point lies on the way to the sun, by the field's slope.
        float buried = max(
            field.x + 210.0 * dot(field.yzw, ambience.sun_direction) + 0.36 * (1.0 - rise_m / 420.0), 0.0);
        float sunlit = 0.02 + (0.36 + 0.3 * forward) * exp(-4.6 * buried);
        // Under a closed deck, the thick parts are the dark ones.
        float skylit = 0.34 - 0.3 * ambience.overcast * clamp(buried - 0.3, 0.0, 0.7);
        light +=
            through * opacity * (ambience.cloud_sun_irradiance * sunlit + ambience.sky_irradiance * skylit);
        through *= 1.0 - opacity;
        along_m += max(least_step_m, -field.x * mix(750.0, 300.0, climb));
    }
    through = max(through - 0.02, 0.0) / 0.98;
    return vec4(mix(behind * (1.0 - through), light, clarity), through);
}

// Axes that turn with the sun and the moon, the third towards the one that is up.
mat3 heaven_axes() {
    vec3 side = normalize(cross(ambience.sun_direction, vec3(1e-3, 0.7, -0.7)));
    return mat3(side, cross(ambience.sun_direction, side), ambience.sun_direction);
}

// A star in some of the cells of a cube's faces. Each keeps its flux at any resolution.
vec3 stars(vec3 direction) {
    vec3 way = direction * heaven_axes();
    vec3 size = abs(way);
    way = size.x > max(size.y, size.z) ? way.yzx : size.y > size.z ? way.zxy : way;
    const float cells = 60.0;
    vec2 place = way.xy / way.z * cells;
    vec4 random = random4(ivec2(floor(place)) + (size.x > max(size.y, size.z) ? 500
                                                 : size.y > size.z            ? 1000
                                                                              : 0));
    float off_rad = distance(fract(place), 0.2 + 0.6 * random.xy) * abs(way.z) / cells;
    float radius_rad = max(1.3 * sample_rad(), 5e-4);
    float flux = 3e-8 * step(random.z, 0.35) / (0.015 + random.w);
    vec3 tint = mix(vec3(1.0, 0.85, 0.7), vec3(0.75, 0.87, 1.0), fract(9.0 * random.x));
    return tint *
           (ambience.stars * scenery.night_lights * smoothstep(0.0, 0.2, direction.y) * flux *
            exp(-off_rad * off_rad / (radius_rad * radius_rad)) / (base_exposure * radius_rad * radius_rad));
}

vec3 sun_or_moon(vec3 direction) {
    const float sun_rad = 0.00465;
    float radius_rad = mix(sun_rad, 2.5 * sun_rad, ambience.moon);
    float off_rad = distance(direction, ambience.sun_direction);
    float disc = clamp((radius_rad - off_rad) / (2.0 * sample_rad()) + 0.5, 0.0, 1.0);
    // The moon is drawn large and far too dim, so that its seas show, in a halo that stands for the rest.
    vec2 face = (direction * heaven_axes()).xy / radius_rad;
    float seas = smoothstep(-0.3, 0.4, noise(1.7 * face + 4.0).x + 0.4 * noise(4.3 * face).x);
    vec3 moon = vec3(1.6, 1.05, 0.8) * (disc * mix(6.0, 2.2, seas)) + 0.25 * exp(-off_rad / 0.022);
    return ambience.sun_irradiance * mix(vec3(disc / (pi * sun_rad * sun_rad)), moon, ambience.moon) *
           (mix(scenery.sun_disc, scenery.night_lights, ambience.moon) * step(0.0, direction.y));
}

// The game's sky is a flat disc 16 m overhead and 512 m in radius.
vec3 with_sky_fog(vec3 radiance, vec3 direction) {
    return tarn_apply_sky_fog(vec4(radiance, 1.0), 16.0 / max(direction.y, 1.0 / 32.0)).rgb;
}

vec3 game_sky(vec3 direction) {
    vec3 sky = with_sky_fog(ambience.sky_color, direction);
    // Water, lava and blindness bring the sky's fog in close, and then nothing in it shows.
    float clear = smoothstep(100.0, 128.0, FogSkyEnd);
    float towards_sun = direction.x * sign(ambience.sun_direction.x) * (1.0 - 2.0 * ambience.moon);
    sky =
        mix(sky, ambience.glow.rgb,
            clear * ambience.glow.a * smoothstep(0.2, 1.0, towards_sun) * fade(0.0, 0.35, abs(direction.y)));
    vec3 way = direction * heaven_axes();
    float square = step(max(abs(way.x), abs(way.y)), mix(0.075, 0.05, ambience.moon) * way.z);
    sky += clear * step(0.0, direction.y) *
           (stars(direction) +
            square * (1.0 - ambience.overcast) * mix(1.0, 0.6, ambience.moon) / base_exposure);

    // Flat clouds in cells of 12 m, kept over a camera that stands higher than they do.
    vec3 eye = pattern_from_relative(vec3(0.0));
    float away_m = max(ambience.cloud_height_m - eye.y, 120.0) / max(direction.y, 1e-3);
    vec2 cell = floor((eye.xz + direction.xz * away_m) / 12.0);
    float cloud = step(0.35, 0.8 * noise(cell / 5.0).x + 0.4 * noise(cell / 2.0).x);
    return mix(sky, ambience.cloud_color.rgb, cloud * tarn_apply_cloud_fog(ambience.cloud_color, away_m).a);
}

vec3 image_sky(vec3 direction) {
    vec2 place = vec2(atan(direction.x, 1e-20 - direction.z) / (2.0 * pi) + 0.5,
                      acos(clamp(direction.y, -1.0, 1.0)) / pi);
    float rows = float(textureSize(sky_table, 0).y);
    float level = max(log2(sample_rad() * rows / pi), 0.0);
    float margin = exp2(ceil(level)) * 0.5 / rows; // the sampler repeats, which is right only across
    place.y = clamp(place.y, margin, max(0.5 - margin, margin));
    return textureLod(sky_table, place, level).rgb * ambience.sky_color;
}

// Without `with_clouds` the march is skipped, for pixels that the ground covers.
vec3 sky_radiance(vec3 direction, bool with_clouds) {
    if (ambience.sky_kind == sky_of_fog) {
        return FogColor.rgb;
    }
    if (ambience.sky_kind == sky_of_the_game) {
        return game_sky(direction);
    }
    bool from_image = ambience.sky_kind == sky_from_image;
    vec3 clear = from_image ? image_sky(direction) : clear_sky(direction);
    // A low sun keeps its glow, which the haze's one colour would cover.
    float hazy = from_image
                     ? 0.0
                     : mix(0.15, 0.6, max(smoothstep(0.1, 0.4, ambience.sun_direction.y), ambience.overcast));
    clear =
        mix(clear, FogColor.rgb, mix(hazy * fade(0.0, 0.1, direction.y), 1.0, fade(-0.04, 0.0, direction.y)));
    vec4 cloud = clouds(direction, clear, with_clouds && !from_image);
    return with_sky_fog(cloud.rgb + cloud.a * (clear + (sun_or_moon(direction) + stars(direction)) * cloud.a),
                        direction);
}
