#version 460
#extension GL_GOOGLE_include_directive : require
// Settles which pixels of a tile show water, and works out everything for each.
#define NO_SPARE_STORAGE_IMAGE
#include "render/passes/normals/patch_at.glsl"
#include "render/passes/normals/shade.glsl"
#include "render/shaderlib/scene.glsl"

// No barrier() may be added here: SwiftShader then takes minutes and gigabytes to compile this.
void main() {
    ivec2 pixel = listed_on(uneven_tiles, ivec2(1)).texel;
    if (any(greaterThanEqual(pixel, ivec2(ScreenSize)))) {
        return;
    }
    uvec2 hit = hit_at(pixel);
    Met met = met_at(pixel, hit);
    vec3 ray = pixel_ray(met.pixel);
    float scene_inverse = scene_inverse_depth(pixel);
    bool wet_lens = has(with_wet_lens) && lens_is_wet(pixel, ray, scene_inverse);
    Field field = field_at(vec3(met.rest.x, met.position.y, met.rest.y));
    bool water = uintBitsToFloat(hit.y) > scene_inverse && !in_hull(pixel).x && lies_on(met, field);
    store_surface(pixel, water, met.distance, wet_lens);
    if (water) {
        float solid_m = length(ray) * (1.0 / max(scene_inverse, 1e-9) - met.distance);
        uint place = pack_place(pixel); // this and the hit wait in fewer registers than `met`
        Groundwork done = groundwork_at(field, met);
        Patch here = patch_at(field, done, sea_state_of(field, met.rest), solid_m);
        shade(unpack_place(place), hit, here, true);
    }
}
