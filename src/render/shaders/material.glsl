// The materials pass's results.
#ifndef TARN_MATERIAL_GLSL
#define TARN_MATERIAL_GLSL

layout(std430, binding = bind_materials) readonly buffer Materials {
    Material materials[];
};

// Two water types, and the second's share.
Material material_of(vec3 mixture) {
    Material a = materials[int(mixture.x)];
    Material b = materials[int(mixture.y)];
    return Material(mix(a.view_loss, b.view_loss, mixture.z), mix(a.light_loss, b.light_loss, mixture.z),
                    mix(a.deep_radiance, b.deep_radiance, mixture.z), mix(a.waves, b.waves, mixture.z),
                    mix(a.cover, b.cover, mixture.z));
}

#endif
