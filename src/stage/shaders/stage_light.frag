#version 460
#extension GL_GOOGLE_include_directive : require
// Gives each sample of ground or prop its material, light and haze. Alpha is 1 there and 0 in the sky.
#include "noise.glsl"
#include "surface.glsl"
#include "view.glsl"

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
        vec3 lifted = relative + (1.3 * normal + scenery.sun_direction) * scenery.shadow_texel_m[cascade];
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

    float incidence = dot(normal, scenery.sun_direction);
    // Needles face every way, and light passes between them.
    float direct =
        surface.kind == kind_tree
            ? max(0.7 * incidence + 0.3, 0.08) * (0.4 + 0.6 * surface.cover.y)
            : max(incidence, 0.0) * smoothstep(-0.05, 0.1, dot(surface.normal, scenery.sun_direction));
    float sky = surface.cover.y * (0.6 + 0.4 * normal.y);
    const vec3 land_albedo = vec3(0.13, 0.135, 0.085);
    vec3 bounce =
        land_albedo * (scenery.sun_irradiance * max(scenery.sun_direction.y, 0.0) + scenery.sky_irradiance);
    // Clouds add white light to the clear sky's blue.
    vec3 overhead =
        scenery.sky_irradiance + 0.07 * scenery.cloud_sun_irradiance * max(scenery.sun_direction.y, 0.0);
    vec3 irradiance = scenery.sun_irradiance * (direct * sunlit_share(relative, surface.normal)) +
                      mix(bounce, overhead, sky) * material.occlusion;
    vec3 radiance = max(material.albedo, 0.0) * irradiance / pi;
    lit = vec4(mix(radiance, FogColor.rgb, tarn_fog_share(relative)) * scenery.exposure, 1.0);
}
