// The furthest that the host's scene lies in each block of pixels, as the bits of one over its view depth.
// Define PYRAMID_ACCESS first.
layout(std430, binding = bind_pyramid) PYRAMID_ACCESS buffer Pyramid {
    uint pyramid[];
};

int pyramid_shift(int level) {
    return 4 + 2 * level;
}

int pyramid_index(int level, ivec2 block) {
    ivec2 blocks = (ivec2(ScreenSize) + 15) / 16; // every level has the room of the first
    return (level * blocks.y + block.y) * blocks.x + block.x;
}
