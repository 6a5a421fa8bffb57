#version 460
#extension GL_GOOGLE_include_directive : require
// What the water does to whatever lies along each pixel's straight ray. tarn/veil.glsl reads it.
#include "render/passes/lighting/above.glsl"

layout(local_size_x = group_side, local_size_y = group_side) in;
layout(rgba32ui) writeonly uniform uimage2D veil;

// Three 8-bit mantissas under one exponent (Ward 1991).
uint pack_color(vec3 color) {
    color = clamp(color, 0.0, largest_half);
    float exponent = ceil(log2(max(max(color.r, color.g), max(color.b, 1e-20))));
    return packUnorm4x8(vec4(color * exp2(-exponent), (exponent + 128.0) / 255.0));
}

void store(ivec2 pixel, float distance_m, bool wet_lens, float share, vec3 front, vec3 glow, vec3 loss) {
    uint head = floatBitsToUint(distance_m) & ~0x1FFu | (wet_lens ? 0x100u : 0u) | uint(round(255.0 * share));
    // The root keeps blue's small loss beside red's large one.
    imageStore(veil, pixel, uvec4(head, pack_color(front), pack_color(glow), pack_color(sqrt(loss))));
}

void main() {
    Listed listed = listed_on(wet_tiles, ivec2(1));
    ivec2 pixel = listed.texel;
    if (any(greaterThanEqual(pixel, ivec2(ScreenSize)))) {
        return;
    }
    Facet facet = facet_of(pixel, surface_at(pixel));
    if (facet.from_below && frame.water_volume != 0) {
        Material material = material_of(frame.camera_water.yzw);
        vec3 loss = max(material.view_loss.rgb + material.light_loss.rgb * facet.to_eye.y, 1e-3);
        vec3 daylight = exp(-max(frame.camera_water.x, 0.0) * material.light_loss.rgb);
        vec3 glow = water_glow(-facet.to_eye, material) * material.view_loss.rgb * daylight / loss +
                    glow_of(material);
        store(pixel, facet.water ? length(facet.position) : 1e30, true, 1.0, daylight,
              glow * frame.pre_exposure, loss);
    } else if (facet.water && !facet.from_below) {
        Skin skin = skin_at(facet, listed);
        vec4 haze = fog_at(facet.position);
        float fog = haze.a;
        vec3 fog_color = fog * haze.rgb * frame.pre_exposure;
        vec4 mixed = load(mixture, pixel);
        Material material = material_of(mixed.xyz);
        Shallows shallows = shallows_of(skin, mixed, material);
        float share = skin.passing * (1.0 - shallows.bubbles) * wet_darkening;
        vec3 front = skin.own + skin.passing * mix(shallows.crest, shallows.bubble_light, shallows.bubbles);
        vec3 depths = exposed(material.deep_reflectance * skin.irradiance) + shallows.glow;
        vec3 glow = skin.passing * ((1.0 - shallows.bubbles) * depths + shallows.glow);
        vec3 loss_per_depth = loss_per_depth_of(material, max(-skin.refracted.y, least_refracted_pitch));
        store(pixel, length(facet.position), false, share, (1.0 - fog) * front + fog_color * (1.0 - share),
              (1.0 - fog) * glow + fog_color * share, loss_per_depth * max(facet.to_eye.y, least_eye_pitch));
    }
}
