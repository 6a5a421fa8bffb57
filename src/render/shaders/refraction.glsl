// What comes up through the surface: the bed, dimmed on its way, and light that the water scatters back.
layout(std430, binding = bind_materials) readonly buffer Materials {
    Material materials[];
};

Material material_of(vec3 mixture) {
    Material still = materials[int(mixture.x * 255.0 + 0.5)];
    Material river = materials[int(mixture.y * 255.0 + 0.5)];
    return Material(mix(still.view_loss, river.view_loss, mixture.z),
                    mix(still.light_loss, river.light_loss, mixture.z),
                    mix(still.deep_radiance, river.deep_radiance, mixture.z));
}

struct Bed {
    vec3 radiance; // as the host drew it, in air
    float depth_m;
};

const float bottomless_m = 1e3;

// Follows the refracted ray down by `depth_m`, and takes what the host drew there if that is under water.
Bed bed_along(vec3 position, vec3 refracted, float depth_m) {
    vec2 pixel = gl_FragCoord.xy;
    vec3 screen = screen_from_relative(position + refracted * (min(depth_m, 12.0) / max(-refracted.y, 0.3)));
    vec2 shift = screen.xy / max(screen.z, 1e-3) - pixel;
    // The shift eases off towards the frame's edges, beyond which nothing is known.
    vec2 room = mix(pixel, ScreenSize - pixel, step(0.0, shift));
    vec2 target = pixel + shift * room * inversesqrt(room * room + shift * shift);
    float inverse_depth = scene_inverse_depth(target);
    if (inverse_depth == 0.0) {
        return Bed(vec3(0.0), bottomless_m);
    }
    float below_m = position.y - pixel_ray(target).y / inverse_depth;
    bool submerged = imageLoad(surface, ivec2(target)).w != no_water;
    return submerged ? Bed(scene_radiance(target), max(below_m, 0.5 * depth_m))
                     : Bed(scene_radiance(pixel), depth_m);
}
