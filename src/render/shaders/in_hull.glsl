layout(binding = bind_hull_counts, rgba16f) readonly uniform image2D hull_counts;

// Whether the pixel's water, and the host's scene there, are inside a hull.
bvec2 in_hull(ivec2 pixel) {
    return frame.has_hulls != 0 ? greaterThan(abs(imageLoad(hull_counts, pixel).xy), vec2(0.5))
                                : bvec2(false);
}
