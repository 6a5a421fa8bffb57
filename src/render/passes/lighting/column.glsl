// The water between the surface and the bed, which may be a mixture of two.
#ifndef TARN_RENDER_COLUMN_GLSL
#define TARN_RENDER_COLUMN_GLSL

#include "render/passes/lighting/lighting_inputs.glsl"

struct Column {
    half3 clarity;    // the share of the bed's light that is left
    vec3 reflectance; // as Material::deep_reflectance
};

// `pitch` is the sine of the line of sight's.
vec3 loss_per_depth_of(Material material, float pitch) {
    return material.view_loss / pitch + material.light_loss;
}

// As `mix_materials`, for a depth that is known: the second water's volume is that which takes the green of
// the bed its share of the way from the one's clarity to the other's. Each glows by the light that it stops.
Column column_of(Material a, Material b, float share, float depth_m, float pitch) {
    const float most_loss = 99.0; // within a half float
    const float least_gap = 0.01;
    vec3 first = depth_m * loss_per_depth_of(a, pitch), second = depth_m * loss_per_depth_of(b, pitch);
    if (has(with_one_water)) {
        return Column(exp(-half3(min(first, most_loss))), a.deep_reflectance);
    }
    float gap = second.g - first.g;
    float murkier = exp(-abs(gap));
    float clearer = gap > 0.0 ? 1.0 - share + share * murkier : share + (1.0 - share) * murkier;
    float by_volume = abs(gap) > least_gap ? (min(gap, 0.0) - log(max(clearer, 1e-30))) / gap : share;
    half3 clarity = exp(-half3(min(mix(first, second, by_volume), most_loss)));
    vec2 stopped = vec2(1.0 - share, share) * (1.0 - exp(-vec2(first.g, second.g)));
    float by_light = stopped.y / max(stopped.x + stopped.y, 1e-9);
    return Column(clarity, mix(a.deep_reflectance, b.deep_reflectance, by_light));
}

#endif
