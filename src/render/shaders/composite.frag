#version 460
#extension GL_GOOGLE_include_directive : require
// Lights the water and lays it over the host's frame.
#include "render/shaders/frame.glsl"

#define TARN_FOG_BINDING bind_fog
#include "tarn/fog.glsl"

layout(binding = bind_surface, rgba32f) readonly uniform image2D surface;
layout(binding = bind_shading, rgba16f) readonly uniform image2D shading;
layout(binding = bind_mixture, rgba8) readonly uniform image2D mixture;
layout(binding = bind_scene_color) uniform sampler2D scene_color;
layout(binding = bind_scene_depth) uniform sampler2D scene_depth;

layout(location = 0) out vec4 color;

float scene_inverse_depth(vec2 pixel) {
    return inverse_depth_of(texelFetch(scene_depth, ivec2(clamp(pixel, vec2(0.0), ScreenSize - 1.0)), 0).x);
}

vec3 scene_radiance(vec2 pixel) {
    return textureLod(scene_color, pixel / ScreenSize, 0.0).rgb / frame.pre_exposure;
}

#include "render/shaders/reflection.glsl"
#include "render/shaders/refraction.glsl"

// The light that leaves the surface, in two parts: one has been through the host's fog and one has not.
struct Light {
    vec3 own;
    vec3 behind;
    vec3 behind_share;
};

Light from_above(vec3 position, vec3 normal, float roughness, float depth_m, Material material) {
    vec3 to_eye = normalize(-position);
    vec3 glitter = sun_glitter(normal, to_eye, roughness);
    // At a grazing angle the unresolved facets that lean towards the eye hide those that lean away.
    float facing = dot(normal, to_eye);
    float lean = 0.5 * roughness * roughness / (max(facing, 0.0) + 0.56 * roughness + 1e-4);
    normal = normalize(normal + to_eye * (lean + max(-facing, 0.0)));
    float reflectance = fresnel(clamp(dot(normal, to_eye), 0.0, 1.0), water_index);
    vec3 reflected = reflect(-to_eye, normal);
    reflected.y = abs(reflected.y); // a ray sent downwards comes back up off the next wave

    vec3 refracted = refract(-to_eye, normal, 1.0 / water_index);
    Bed bed = bed_along(position, refracted, depth_m);
    vec3 clarity =
        exp(-bed.depth_m * (material.view_loss.rgb / max(-refracted.y, 0.3) + material.light_loss.rgb));
    float sunlit = sunlit_share(position);
    vec3 sun_light = frame.sun_irradiance.rgb * max(frame.sun_direction.y, 0.0);
    vec3 lit_share =
        (frame.sky_irradiance.rgb + sunlit * sun_light) / max(frame.sky_irradiance.rgb + sun_light, 1e-6);
    vec3 scattered = material.deep_radiance.rgb * lit_share * (1.0 - clarity);
    // Radiance falls by the index squared on leaving water; light mirrored back onto the bed makes up a
    // little.
    const float bed_gain = 0.7;
    return Light(reflectance * mirrored(position, reflected, roughness) + sunlit * glitter +
                     (1.0 - reflectance) * scattered,
                 bed.radiance, (1.0 - reflectance) * bed_gain * clarity);
}

// Snell's window, and around it a mirror of the depths.
Light from_below(vec3 position, vec3 normal, Material material) {
    vec3 ray = normalize(position);
    float reflectance = fresnel(clamp(dot(normal, ray), 0.0, 1.0), 1.0 / water_index);
    vec3 above =
        reflectance < 1.0 ? textureLod(surroundings, refract(ray, -normal, water_index), 0.0).rgb : vec3(0.0);
    vec3 window = (1.0 - reflectance) * exp(-length(position) * material.view_loss.rgb);
    return Light(water_index * water_index * mix(material.deep_radiance.rgb, above, window), vec3(0.0),
                 vec3(0.0));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 found = imageLoad(surface, pixel);
    vec3 position = found.xyz;
    float view_depth = -view_from_relative(position).z;
    float stored = stored_depth_of(view_depth);
    bool before_near_plane = frame.far_depth == 0.0 ? stored > 1.0 : stored < 0.0;
    if (found.w == no_water || before_near_plane) {
        discard;
    }
    gl_FragDepth = clamp(stored, 0.0, 1.0); // the sea goes on past a far plane

    vec4 facet = imageLoad(shading, pixel);
    vec3 normal = normalize(facet.xyz);
    Material material = material_of(imageLoad(mixture, pixel).xyz);
    // How much water the straight ray crosses before it meets the host's scene.
    float thickness_m =
        length(position) * (1.0 / max(scene_inverse_depth(gl_FragCoord.xy) * view_depth, 1e-6) - 1.0);
    float depth_m = min(max(found.w, 0.02), thickness_m);
    Light light = frame.under_water != 0 ? from_below(position, normal, material)
                                         : from_above(position, normal, facet.w, depth_m, material);

    vec3 water = mix(light.own, FogColor.rgb * (1.0 - light.behind_share), tarn_fog_share(position)) +
                 light.behind * light.behind_share;
    vec3 blended = mix(scene_radiance(gl_FragCoord.xy), water, smoothstep(0.0, 0.12, thickness_m));
    color = vec4(min(blended * frame.pre_exposure, 6e4), 1.0); // within a half float
}
