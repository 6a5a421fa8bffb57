// What the passes that light the water read.
#ifndef TARN_RENDER_LIGHTING_INPUTS_GLSL
#define TARN_RENDER_LIGHTING_INPUTS_GLSL

#include "render/passes/lights/lights.glsl"
#include "render/passes/normals/facet.glsl"
#include "render/passes/transport/transport_texel.glsl"

// For shares and exposed colours. Positions, directions and glitter always have 32 bits.
#ifdef HALF_FLOATS
#define half1 float16_t
#define half3 f16vec3
#else
#define half1 float
#define half3 vec3
#endif

uniform texture2D mixture;
uniform texture2D cover;
uniform texture2D transport;
layout(rgba16f) readonly uniform image2D mirror;

half3 exposed(vec3 radiance) {
    return half3(min(radiance * frame.pre_exposure, largest_half));
}

// Exposed. A pixel between two texels takes their mean.
vec3 mirrored_at(Listed pixel) {
    ivec2 shift = patch_size() - 1;
    vec4 own = imageLoad(mirror, pixel.texel >> shift);
    ivec2 beside = min(pixel.texel + shift, ivec2(ScreenSize) - 1);
    vec4 next = imageLoad(mirror, beside >> shift);
    return next.w > 0.0 && in_wet_tiles(pixel.flags, pixel.texel, beside) ? 0.5 * (own.rgb + next.rgb)
                                                                          : own.rgb;
}

// `pixel` is in a wet tile, which has these flags.
SunPatterns sun_patterns(ivec2 pixel, uint flags, float inverse_depth, bool from_below) {
    if (!has(with_shared_shading)) {
        return blend_transport(uvec4(floatBitsToUint(load(transport, pixel).x)), vec4(1.0, 0.0, 0.0, 0.0),
                               end_bits(inverse_depth, from_below));
    }
    ivec2 own = pixel >> 1;
    ivec2 beside = min(pixel + 1, ivec2(ScreenSize) - 1);
    vec2 next = in_wet_tiles(flags, pixel, beside) ? 0.5 * vec2((beside >> 1) - own) : vec2(0.0);
    vec4 texels = textureGather(nearest(transport), vec2(own + 1) / ceil(0.5 * frame.image_size)).wzxy;
    return blend_transport(floatBitsToUint(texels),
                           vec2(1.0 - next.x, next.x).xyxy * vec2(1.0 - next.y, next.y).xxyy,
                           end_bits(inverse_depth, from_below));
}

// What caustics do to the light that reaches a submerged point, with a mean of 1.
vec3 focused_light(float caustics, vec3 position) {
    return has(with_low_quality) ? vec3(1.0) : 1.0 + sun_share(sunlit_share(position)) * (caustics - 1.0);
}

#endif
