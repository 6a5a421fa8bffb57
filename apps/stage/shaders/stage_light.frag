#version 460
#extension GL_GOOGLE_include_directive : require
// Gives each sample of ground or prop its material, light and haze. Alpha is 1 there and 0 in the sky.
#include "noise.glsl"
#include "surface.glsl"
#include "view.glsl"

#include "lamps.glsl"
#include "materials.glsl"

layout(binding = shadows_binding) uniform sampler2D shadows; // the cascades, side by side
layout(binding = surface_binding) uniform usampler2D surfaces;
layout(binding = depth_binding) uniform sampler2D depths;
layout(location = 0) out vec4 lit;

float sunlit_share(vec3 relative, vec3 normal) {
    // Each of a pixel's four samples looks half a texel off in its own direction, which softens the edge.
    vec2 spread = vec2(ivec2(gl_FragCoord.xy) & 1) - 0.5;
    vec3 place = vec3(0.5, 0.5, 0.0); // lit, outside every cascade
    float chosen = 0.0;
    for (int cascade = cascade_count - 1; cascade >= 0; --cascade) {
        vec3 lifted = relative + (1.3 * normal + ambience.sun_direction) * scenery.shadow_texel_m[cascade];
        vec3 here = (scenery.shadow_from_relative[cascade] * vec4(lifted, 1.0)).xyz;
        if (all(lessThan(abs(here - 0.5), vec3(0.49)))) {
            place = here;
            chosen = float(cascade);
        }
    }
    vec2 size = vec2(textureSize(shadows, 0));
    vec2 texel = (place.xy + vec2(chosen, 0.0)) * size.y + spread - 0.5;
    vec2 t = fract(texel);
    vec4 open = step(place.z, textureGather(shadows, (floor(texel) + 1.0) / size));
    return mix(mix(open.w, open.z, t.x), mix(open.x, open.y, t.x), t.y);
}

// `direct` is the share of the sun that the sample catches, and `sky` its share of the sky.
vec3 natural_irradiance(float direct, float sky, float occlusion) {
    const vec3 land_albedo = vec3(0.13, 0.135, 0.085);
    float sun_height = max(ambience.sun_direction.y, 0.0);
    vec3 bounce = land_albedo * (ambience.sun_irradiance * sun_height + ambience.sky_irradiance);
    // Clouds add white light to the clear sky's blue.
    vec3 overhead = ambience.sky_irradiance + 0.07 * ambience.cloud_sun_irradiance * sun_height;
    return ambience.sun_irradiance * direct + mix(bounce, overhead, sky) * occlusion;
}

// The light map holds display values. A lamp is a block of level 15.
vec3 light_map_irradiance(vec3 relative, float direct, float sky, float occlusion) {
    vec3 light = pow(tarn_lightmap_color(vec2(block_light_level(relative), 15.0)), vec3(2.2));
    return game_irradiance * light * mix(mix(0.3, 1.0, sky) * occlusion, direct, ambience.direct_share);
}

void main() {
    float depth = texelFetch(depths, ivec2(gl_FragCoord.xy), 0).x;
    if (depth == 0.0) {
        discard;
    }
    Surface surface = unpack_surface(texelFetch(surfaces, ivec2(gl_FragCoord.xy), 0));
    vec3 relative = ray_through(gl_FragCoord.xy) * (ProjMat[3][2] / max(depth, 1e-9));
    vec3 point = pattern_from_relative(relative);
    float distance_m = length(relative);
    // Between the short and the long axis of the sample's footprint.
    float facing = max(abs(dot(surface.normal, relative)) / distance_m, 0.03);
    float footprint_m = distance_m * sample_rad() * inversesqrt(facing);

    float canopy = smoothstep(0.15, 0.8, distance_m / max(scenery.tree_reach_m, 1.0));
    Material material = material_at(point, surface, footprint_m, canopy);
    vec3 normal =
        normalize(surface.normal - material.tilt + surface.normal * dot(material.tilt, surface.normal));

    float incidence = dot(normal, ambience.sun_direction);
    // Needles face every way, and light passes between them.
    float direct =
        surface.kind == kind_tree
            ? max(0.7 * incidence + 0.3, 0.08) * (0.4 + 0.6 * surface.cover.y)
            : max(incidence, 0.0) * smoothstep(-0.05, 0.1, dot(surface.normal, ambience.sun_direction));
    direct *= sunlit_share(relative, surface.normal);
    float sky = surface.cover.y * (0.6 + 0.4 * normal.y);
    vec3 irradiance =
        ambience.sky_kind >= sky_of_the_game
            ? light_map_irradiance(relative, direct, sky, material.occlusion)
            : natural_irradiance(direct, sky, material.occlusion) + lamp_irradiance(relative, normal);
    vec3 radiance = max(material.albedo, 0.0) * (1.0 - 0.3 * ambience.wetness) * irradiance / pi;
    if (surface.kind == kind_globe) {
        radiance = globe_radiance(int(surface.water.y + 0.5));
    } else if (surface.kind == kind_portal) {
        radiance = pow(surface.cover.xzw, vec3(2.2)) / base_exposure;
    }
    lit = vec4(min(mix(radiance, FogColor.rgb, tarn_fog_share(relative)) * scenery.exposure, brightest), 1.0);
}
