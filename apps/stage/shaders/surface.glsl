// What the geometry passes leave in each sample for the light pass, packed in four words.

// `cover` by kind:  ground  forest    open sky  hollow          beach
//                   tree    hue       open sky  outerness       bark
//                   stone   lightness open sky  height up it    hue
//                   grass   dryness   open sky  height up it
//                   log     lightness open sky  way round it    sawn end
//                   model   red       open sky  green           blue, each as its square root
struct Surface {
    int kind;
    vec3 normal;
    vec2 water; // shore_m, and height over the nearest water; for a globe, the index of its light
    vec4 cover;
    vec4 bed; // rock, gravel, sand and silt
};

uvec4 pack_surface(Surface surface) {
    uvec4 bed = uvec4(15.0 * surface.bed + 0.5) << uvec4(16, 20, 24, 28);
    uint last = uint(2047.0 * clamp(surface.normal.y, -1.0, 1.0) + 2047.5) | uint(surface.kind) << 12u |
                bed.x | bed.y | bed.z | bed.w;
    return uvec4(packSnorm2x16(surface.normal.xz), packHalf2x16(surface.water), packUnorm4x8(surface.cover),
                 last);
}

Surface unpack_surface(uvec4 words) {
    vec2 level = unpackSnorm2x16(words.x);
    // The small lift gives a sample that nothing covers a normal too.
    float up = float(words.w & 4095u) / 2047.0 - 0.99999;
    return Surface(int(words.w >> 12u & 15u), normalize(vec3(level.x, up, level.y)), unpackHalf2x16(words.y),
                   unpackUnorm4x8(words.z), vec4(uvec4(words.w) >> uvec4(16, 20, 24, 28) & 15u) / 15.0);
}
