// What the geometry passes leave in each sample for the light pass, packed in four words.

// `cover` by kind:  ground  forest    open sky  hollow          beach
//                   tree    hue       open sky  outerness       bark
//                   stone   lightness open sky  height up it    hue
//                   grass   dryness   open sky  height up it
struct Surface {
    int kind;
    vec3 normal;
    vec2 water; // shore_m, and height over the nearest water
    vec4 cover;
};

uvec4 pack_surface(Surface surface) {
    uint last = packSnorm2x16(vec2(surface.normal.y, 0.25 * float(surface.kind)));
    return uvec4(packSnorm2x16(surface.normal.xz), packHalf2x16(surface.water), packUnorm4x8(surface.cover),
                 last);
}

Surface unpack_surface(uvec4 words) {
    vec2 level = unpackSnorm2x16(words.x);
    vec2 last = unpackSnorm2x16(words.w);
    // The small lift gives a sample that nothing covers a normal too.
    return Surface(int(4.0 * last.y + 0.5), normalize(vec3(level.x, last.x + 1e-5, level.y)),
                   unpackHalf2x16(words.y), unpackUnorm4x8(words.z));
}
