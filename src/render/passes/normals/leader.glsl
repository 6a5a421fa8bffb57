// The pixel that stands for a texel which several share.
#ifndef TARN_RENDER_LEADER_GLSL
#define TARN_RENDER_LEADER_GLSL

#include "render/passes/normals/surface.glsl"

struct Leader {
    ivec2 pixel;
    uint found; // 0 if there is none
};

// The first of the texel's pixels that has any of these flags.
Leader leader_of(ivec2 texel, uint flags) {
    ivec2 pixel = texel * patch_size();
    uvec4 found = floatBitsToUint(textureGather(nearest(surface), vec2(pixel + 1) / frame.image_size)).wzxy;
    uvec2 shared_with = uvec2(lessThan(pixel + 1, min(ivec2(ScreenSize), pixel + patch_size())));
    found *= uvec4(1u, shared_with, shared_with.x * shared_with.y);
    bvec4 fits = notEqual(found & flags, uvec4(0u));
    int first = fits.x ? 0 : fits.y ? 1 : fits.z ? 2 : 3;
    return Leader(pixel + ivec2(first & 1, first >> 1), fits.x   ? found.x
                                                        : fits.y ? found.y
                                                        : fits.z ? found.z
                                                        : fits.w ? found.w
                                                                 : 0u);
}

#endif
