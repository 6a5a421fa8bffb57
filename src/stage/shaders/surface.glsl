// What the geometry passes leave in each sample for the light pass, packed in four words.

struct Surface {
    bool tree;
    vec3 normal;
    vec2 water; // ground: shore_m, and height over the nearest water
    vec4 cover; // ground: forest, open sky, hollow, sea; tree: hue, open sky, outerness, bark
};

uvec4 pack_surface(Surface surface) {
    uint last = packSnorm2x16(vec2(surface.normal.y, surface.tree ? 1.0 : 0.0));
    return uvec4(packSnorm2x16(surface.normal.xz), packHalf2x16(surface.water), packUnorm4x8(surface.cover),
                 last);
}

Surface unpack_surface(uvec4 words) {
    vec2 level = unpackSnorm2x16(words.x);
    vec2 last = unpackSnorm2x16(words.w);
    // The small lift gives a sample that nothing covers a normal too.
    return Surface(last.y > 0.5, normalize(vec3(level.x, last.x + 1e-5, level.y)), unpackHalf2x16(words.y),
                   unpackUnorm4x8(words.z));
}
