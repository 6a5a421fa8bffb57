// The materials pass's results.
#ifndef TARN_RENDER_MATERIAL_GLSL
#define TARN_RENDER_MATERIAL_GLSL

#include "render/shaderlib/basics.glsl"
#include "render/shaderlib/world_shared.glsl"

// A column for each water type. A software driver reads a storage image faster than a texture, but a shader
// may have only four, and a vertex shader none.
#ifdef NO_SPARE_STORAGE_IMAGE
uniform texture2D materials;
#define material_texel(place) load(materials, place)
#else
layout(rgba32f) readonly uniform image2D materials;
#define material_texel(place) imageLoad(materials, place)
#endif

#define TARN_DECLARE_LOOK(name, initial, lowest, highest, meaning) float name;
#define TARN_UNPACK_LOOK(name, initial, lowest, highest, meaning)                                            \
    look.name = texels[at / 4][at % 4];                                                                      \
    ++at;
#define TARN_MIX_LOOK(name, initial, lowest, highest, meaning) look.name = mix(a.name, b.name, share);

const float hiding_share = 0.2; // of the scattering, in the loss along the line of sight

struct Look {
    TARN_LOOK_MEMBERS(TARN_DECLARE_LOOK)
};

struct Material {
    vec3 view_loss;        // per metre along the line of sight
    vec3 light_loss;       // per metre of depth
    vec3 deep_reflectance; // per steradian: of bottomless water, for the irradiance over it
    float lead_s;          // how far its waves' speed has put them ahead of the clock
    float texture_slot;
    float speed_slot; // among the cascades
    Look look;
};

Look unpack_look(vec4 texels[look_texels]) {
    Look look;
    int at = 0;
    TARN_LOOK_MEMBERS(TARN_UNPACK_LOOK)
    return look;
}

Look mix_looks(Look a, Look b, float share) {
    Look look;
    TARN_LOOK_MEMBERS(TARN_MIX_LOOK)
    return look;
}

Material material_at(float water) {
    int column = int(water);
    vec4 texels[look_texels];
    for (int row = 0; row < look_texels; ++row) {
        texels[row] = material_texel(ivec2(column, light_texels + row));
    }
    vec4 own = material_texel(ivec2(column, 2));
    vec4 view = material_texel(ivec2(column, 0));
    vec4 light = material_texel(ivec2(column, 1));
    return Material(view.rgb, light.rgb, own.rgb, own.w, view.w, light.w, unpack_look(texels));
}

// A little mud hides much, so a share is not one of volume, but of the light that the mixture stops. The eye
// then sees it change evenly, and 8 bits are enough for it. Losses add up by volume.
Material mix_materials(Material a, Material b, float share) {
    float by_volume = share * a.view_loss.g / ((1.0 - share) * b.view_loss.g + share * a.view_loss.g);
    bool second = share > 0.5;
    return Material(mix(a.view_loss, b.view_loss, by_volume), mix(a.light_loss, b.light_loss, by_volume),
                    mix(a.deep_reflectance, b.deep_reflectance, share), second ? b.lead_s : a.lead_s,
                    second ? b.texture_slot : a.texture_slot, second ? b.speed_slot : a.speed_slot,
                    mix_looks(a.look, b.look, share));
}

// Two water types, and the second's share.
Material material_of(vec3 mixture) {
    return mix_materials(material_at(mixture.x), material_at(mixture.y), mixture.z);
}

// Added to a water's number, this keeps a compiler from sharing the loads with earlier ones of that water,
// and holding them in registers in between.
const float fresh_load = 0.25;

vec3 foam_color_of(Material material) {
    return has(with_paint) ? vec3(material.look.foam_red, material.look.foam_green, material.look.foam_blue)
                           : vec3(1.0);
}

// The radiance of bottomless water in the dark.
vec3 glow_of(Material material) {
    return has(with_paint) ? vec3(material.look.glow_red, material.look.glow_green, material.look.glow_blue)
                           : vec3(0.0);
}

#endif
