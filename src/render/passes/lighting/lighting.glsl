// Lights the water over the host's frame.
#ifndef TARN_RENDER_LIGHTING_GLSL
#define TARN_RENDER_LIGHTING_GLSL

#include "render/passes/lighting/above.glsl"
#include "render/passes/lighting/below.glsl"

layout(local_size_x = group_side, local_size_y = group_side) in;
layout(rgba16f) writeonly uniform image2D lit;

void main() {
    const vec2 fade_m_on_sand_and_afloat = vec2(0.1, 0.012);
    const vec2 afloat_depth_m = vec2(0.02, 0.12);
    const float fall_rock_shade = 0.55;
    Listed listed = listed_on(wet_tiles, ivec2(1));
    ivec2 pixel = listed.texel;
    uint found = all(lessThan(pixel, ivec2(ScreenSize))) ? surface_at(pixel) : 0u;
    if (found == 0u) {
        return;
    }
    Facet facet = facet_of(pixel, found);

    vec3 light;
    if (facet.from_below) {
        light = frame.pre_exposure * through_water(facet, listed, inverse_depth_of_end(pixel, found));
    } else {
        float thickness_m = thickness_at(pixel, found);
        // Water fades out at a shore, but the film that a wave leaves on the sand still shines.
        float filmy = smoothstep(
            0.0, between(fade_m_on_sand_and_afloat, ramp(afloat_depth_m, facet.still_depth_m)), thickness_m);
        // The rest is a fall, whose sheet is drawn later over the wet rock.
        float lying = lying_share(pixel);
        float wetness = frame.wet_banks != 0 ? 1.0 - fog_at(facet.position).a : 0.0;
        light = from_above(facet, listed, thickness_m);
        // Foam has an edge of its own.
        filmy = max(filmy, load(cover, pixel).a * smoothstep(0.0, fade_m_on_sand_and_afloat.y, thickness_m));
        light = mix(clamp(load(scene_color, pixel).rgb, 0.0, largest_half) *
                        mix(1.0, wet_darkening * mix(fall_rock_shade, 1.0, lying), wetness),
                    light, filmy * lying);
    }
    imageStore(lit, pixel, vec4(clamp(light, 0.0, largest_half), 1.0));
}

#endif
