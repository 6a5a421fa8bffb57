// Draws a quad of the grid without the rasteriser. Depth is in a hit's high bits, so the largest hit is
// nearest.
#ifndef TARN_RENDER_QUAD_RASTER_GLSL
#define TARN_RENDER_QUAD_RASTER_GLSL

#include "render/passes/displacement/grid.glsl"
#include "render/passes/tessellation/hit_bits.glsl"

layout(std430) buffer AtomicHits {
    uint64_t atomic_hits[];
};

#ifndef LARGE_QUADS_ACCESS
#define LARGE_QUADS_ACCESS readonly
#endif
layout(std430) LARGE_QUADS_ACCESS buffer LargeQuads {
    uint large_quad_count;
    uint large_quads[];
};

// Corners a b above c d; its triangles are a c b and b c d.
struct Quad {
    vec3 a, b, c, d;
    vec2 moved_a, moved_b, moved_c, moved_d;
    bool missing; // b or c is, and with it both triangles
};

// The grid again, as a software driver pays for each component that it loads.
layout(std430) readonly buffer WideGrid {
    u64vec2 wide_grid[];
};

uvec4 vertex_at(int index) {
    u64vec2 words = wide_grid[index];
    return uvec4(unpackUint2x32(words.x), unpackUint2x32(words.y));
}

Quad quad_of(uvec4 a, uvec4 b, uvec4 c, uvec4 d) {
    // A triangle with a missing corner collapses onto the diagonal.
    a = a.w == no_vertex ? b : a;
    d = d.w == no_vertex ? b : d;
    return Quad(uintBitsToFloat(a.xyz), uintBitsToFloat(b.xyz), uintBitsToFloat(c.xyz),
                uintBitsToFloat(d.xyz), unpackHalf2x16(a.w), unpackHalf2x16(b.w), unpackHalf2x16(c.w),
                unpackHalf2x16(d.w), b.w == no_vertex || c.w == no_vertex);
}

Quad load_quad(ivec2 place) {
    int above = grid_index(place), below = above + frame.grid_size.x;
    return quad_of(vertex_at(above), vertex_at(above + 1), vertex_at(below), vertex_at(below + 1));
}

// The first and last pixels whose centres the quad might cover. The last is before the first when there are
// none.
ivec4 pixel_bounds(Quad quad) {
    const float slack_pixels = 0.001; // for rounding
    if (quad.missing ||
        (outside_view(quad.a) & outside_view(quad.b) & outside_view(quad.c) & outside_view(quad.d)) != 0u) {
        return ivec4(0, 0, -1, -1);
    }
    vec4 depths = vec4(quad.a.z, quad.b.z, quad.c.z, quad.d.z);
    if (any(lessThan(depths, vec4(1e-4)))) {
        return ivec4(0, 0, ivec2(ScreenSize) - 1);
    }
    vec4 inverse = 1.0 / depths;
    vec2 a = quad.a.xy * inverse.x, b = quad.b.xy * inverse.y, c = quad.c.xy * inverse.z,
         d = quad.d.xy * inverse.w;
    return ivec4(max(ceil(min(min(a, b), min(c, d)) - (0.5 + slack_pixels)), 0.0),
                 min(floor(max(max(a, b), max(c, d)) - (0.5 - slack_pixels)), ScreenSize - 1.0));
}

// Without fused multiplies, swapping the ends flips the sign exactly, so neighbours leave no pixel between
// them.
float edge(vec2 from, vec2 to) {
    precise float area = from.x * to.y - from.y * to.x;
    return area;
}

bool one_sign(vec3 weights) {
    float low = min(min(weights.x, weights.y), weights.z);
    float high = max(max(weights.x, weights.y), weights.z);
    return (low >= 0.0) != (high <= 0.0);
}

// Read before a loop over pixels, as a software driver would load and work out these again for each.
struct Target {
    int width;
    float nearest_inverse; // 1/m
    float turn;
};

Target load_target() {
    return Target(int(ScreenSize.x), 1.0 / frame.near_m, grid_turn());
}

// Homogeneous rasterisation (Olano and Greer 1997): it needs no clipping, and its weights are
// perspective-correct.
void draw_pixel(Target target, Quad quad, ivec2 pixel) {
    vec2 centre = vec2(pixel) + 0.5;
    precise vec2 a = quad.a.xy - centre * quad.a.z;
    precise vec2 b = quad.b.xy - centre * quad.b.z;
    precise vec2 c = quad.c.xy - centre * quad.c.z;
    precise vec2 d = quad.d.xy - centre * quad.d.z;
    float diagonal = edge(c, b);
    vec3 upper = vec3(diagonal, edge(a, c), edge(b, a)); // the weights of a, b and c
    vec3 lower = vec3(diagonal, edge(d, c), edge(b, d)); // of d, b and c
    float upper_inverse = one_sign(upper)
                              ? (upper.x + upper.y + upper.z) / dot(upper, vec3(quad.a.z, quad.b.z, quad.c.z))
                              : 0.0;
    float lower_inverse = one_sign(lower)
                              ? (lower.x + lower.y + lower.z) / dot(lower, vec3(quad.d.z, quad.b.z, quad.c.z))
                              : 0.0;
    bool in_upper = upper_inverse > lower_inverse;
    float inverse_depth = in_upper ? upper_inverse : lower_inverse;
    if (inverse_depth > 0.0 && inverse_depth <= target.nearest_inverse &&
        !cut_away(1.0 / inverse_depth, centre)) {
        vec3 weights = in_upper ? upper : lower;
        bool from_below = (weights.x + weights.y + weights.z) * (in_upper ? 1.0 : -1.0) * target.turn > 0.0;
        weights *= 1.0 / (weights.x + weights.y + weights.z);
        vec2 moved = weights.x * (in_upper ? quad.moved_a : quad.moved_d) + weights.y * quad.moved_b +
                     weights.z * quad.moved_c;
        atomicMax(atomic_hits[pixel.y * target.width + pixel.x],
                  packUint2x32(uvec2(packHalf2x16(moved), depth_bits(inverse_depth, from_below))));
    }
}

#endif
