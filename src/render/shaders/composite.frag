#version 460
#extension GL_GOOGLE_include_directive : require
// Lights the water and lays it over the host's frame.
#include "render/shaders/frame.glsl"

#define TARN_FOG_BINDING bind_fog
#include "tarn/fog.glsl"

#define MASK_ACCESS readonly
#include "render/shaders/facet.glsl"
#include "render/shaders/field.glsl"
#include "render/shaders/in_hull.glsl"
#include "render/shaders/lights.glsl"
#include "render/shaders/noise.glsl"
#include "render/shaders/volume.glsl"

layout(binding = bind_mixture, rgba16f) readonly uniform image2D mixture;
layout(binding = bind_cover, rgba8) readonly uniform image2D cover;
layout(binding = bind_blurred, rgba16f) readonly uniform image2D smeared;
layout(binding = bind_surroundings) uniform samplerCube surroundings;

#include "render/shaders/above.glsl"
#include "render/shaders/below.glsl"
#include "render/shaders/smear.glsl"

layout(location = 0) out vec4 color;

void main() {
    const float wet_bank_reach_m = 300.0;
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    Facet facet = facet_at(pixel);
    float stored = texelFetch(scene_depth, pixel, 0).x;
    float scene_inverse = inverse_depth_of(stored);
    float view_depth = -view_from_relative(facet.position).z;
    gl_FragDepth = facet.water ? clamp(stored_depth_of(view_depth), 0.0, 1.0)
                               : stored; // the sea goes on past a far plane
    vec3 mirrored = smear(pixel, 0.2).rgb / frame.pre_exposure;
    float film = meniscus(pixel, facet.from_below);

    vec3 radiance = scene_radiance(gl_FragCoord.xy);
    if (facet.from_below) {
        radiance = through_water(facet, mirrored, scene_inverse);
    } else if (facet.water) {
        // How much water the straight ray crosses before it meets the host's scene.
        float thickness_m =
            length(pixel_ray(gl_FragCoord.xy)) * (1.0 / max(scene_inverse, 1e-9) - view_depth);
        Light light = from_above(facet, mirrored, thickness_m);
        vec3 water = mix(light.own, FogColor.rgb * max(1.0 - light.behind_share, 0.0),
                         tarn_fog_share(facet.position)) +
                     light.behind * light.behind_share;
        // Water fades out at a shore, but the film that a wave leaves on the sand still shines.
        float filmy =
            smoothstep(0.0, mix(0.1, 0.012, smoothstep(0.02, 0.12, facet.still_depth_m)), thickness_m);
        // Water too steep to stay on the ground is a fall, whose sheet is drawn later over the wet rock.
        float lying = smoothstep(0.45, 0.65, facet.normal.y);
        float wetness = frame.wet_banks != 0 ? 1.0 - tarn_fog_share(facet.position) : 0.0;
        radiance =
            mix(radiance * mix(1.0, wet_darkening * mix(0.55, 1.0, lying), wetness), water, filmy * lying);
    } else {
        float wetness = 0.0;
        if (frame.wet_banks != 0 && scene_inverse * wet_bank_reach_m > 1.0 && !in_hull(pixel).y) {
            vec3 ground = pixel_point(gl_FragCoord.xy, 1.0 / scene_inverse);
            wetness = bank_wetness(ground) * smoothstep(1.0, 2.0, scene_inverse * wet_bank_reach_m) *
                      (1.0 - tarn_fog_share(ground));
        }
        if (wetness + film == 0.0) {
            discard;
        }
        radiance *= mix(1.0, wet_darkening, wetness);
    }
    color =
        vec4(clamp(radiance * (1.0 - 0.5 * film) * frame.pre_exposure, 0.0, 6e4), 1.0); // within a half float
}
