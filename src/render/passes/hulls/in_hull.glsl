#ifndef TARN_RENDER_IN_HULL_GLSL
#define TARN_RENDER_IN_HULL_GLSL

#include "render/shaderlib/frame.glsl"

uniform texture2D hull_counts;

// Whether the pixel's water, and the host's scene there, are inside a hull.
bvec2 in_hull(ivec2 pixel) {
    return has(with_hulls) && frame.has_hulls != 0 ? greaterThan(abs(load(hull_counts, pixel).xy), vec2(0.5))
                                                   : bvec2(false);
}

#endif
