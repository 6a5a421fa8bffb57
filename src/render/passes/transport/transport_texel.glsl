// A texel of the transport image. It is one float, so that one gather fetches four. From the top it has the
// start of the inverse depth at which its ray ends, negative from a wet lens, and the roots of its patterns.
#ifndef TARN_RENDER_TRANSPORT_TEXEL_GLSL
#define TARN_RENDER_TRANSPORT_TEXEL_GLSL

#include "render/passes/normals/surface.glsl"
#include "render/shaderlib/scene.glsl"
#include "render/shaderlib/volume.glsl"

// Each has a mean of 1.
struct SunPatterns {
    float caustics; // where the ray ends
    float shafts;   // along it
};

const int caustics_bits = 10;
const int shafts_bits = 8;
const int pattern_bits = caustics_bits + shafts_bits; // this leaves the depth 32 steps an octave
const vec2 brightest_patterns = vec2(32.0, 9.0);
const uvec2 largest_roots = uvec2((1 << caustics_bits) - 1, (1 << shafts_bits) - 1);

// One over the view depth at which a ray from a wet lens meets the surface or the host's scene.
float inverse_depth_of_end(ivec2 pixel, uint found) {
    return shows_water(found) ? 1.0 / view_depth_of(found) : max(scene_inverse_depth(pixel), 1e-5);
}

float depth_under_lens(vec3 position) {
    return clamp(frame.camera_water.x - position.y, 0.0, out_of_sight_m);
}

float shafts_reach_m(float length_m, Material material) {
    const float reach_in_losses = 2.0; // optical depths
    const float furthest_m = 14.0;
    return min(length_m, min(reach_in_losses / material.view_loss.g, furthest_m));
}

uint end_bits(float inverse_depth, bool from_below) {
    float normal = max(inverse_depth, 1e-20); // a device may flush a denormal
    return floatBitsToUint(from_below ? -normal : normal) >> pattern_bits;
}

float pack_transport(uint end, SunPatterns patterns) {
    vec2 shares = clamp(vec2(patterns.caustics, patterns.shafts) / brightest_patterns, 0.0, 1.0);
    uvec2 roots = uvec2(sqrt(shares) * vec2(largest_roots) + 0.5);
    return uintBitsToFloat(end << pattern_bits | roots.x << shafts_bits | roots.y);
}

// Blends the texels whose rays end near this one. Without any, the light is even.
SunPatterns blend_transport(uvec4 texels, vec4 weights, uint end) {
    const float apart_steps = 6.0; // an eighth of the depth
    const float even_weight = 1e-3;
    weights *= max(1.0 - abs(vec4(ivec4(texels >> pattern_bits) - int(end))) / apart_steps, 0.0);
    vec4 caustics_roots = vec4(ivec4(texels >> shafts_bits & largest_roots.x));
    vec4 shafts_roots = vec4(ivec4(texels & largest_roots.y));
    vec2 sums =
        vec2(dot(weights, caustics_roots * caustics_roots), dot(weights, shafts_roots * shafts_roots)) *
        (brightest_patterns / vec2(largest_roots * largest_roots));
    vec2 means = (sums + even_weight) / (dot(weights, vec4(1.0)) + even_weight);
    return SunPatterns(means.x, means.y);
}

#endif
