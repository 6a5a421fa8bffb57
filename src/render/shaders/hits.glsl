// The nearest water at a pixel: the waves' sideways shift, and `depth_bits`. 0 where there is none.
layout(binding = bind_hits, rg32ui) readonly uniform uimage2D hits;
layout(std430, binding = bind_atomic_hits) readonly buffer AtomicHits {
    uvec2 atomic_hits[];
};

uvec2 hit_at(ivec2 pixel) {
    uvec2 hit = imageLoad(hits, pixel).xy;
    uvec2 other = frame.has_atomic_hits != 0 ? atomic_hits[pixel.y * int(ScreenSize.x) + pixel.x] : uvec2(0u);
    return other.y > hit.y ? other : hit;
}
