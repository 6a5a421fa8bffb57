// Lattice noise from integer hashes, which need no texture and are the same on every device.

const uvec3 lattice_primes = uvec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
const mat2 octave_turn = mat2(0.8, 0.6, -0.6, 0.8);

// Each in [0, 1).
vec4 scramble(uvec4 keys) {
    keys = (keys ^ (keys >> 15u)) * 0x2c1b3c6du;
    return vec4(ivec4(keys >> 8u)) / 16777216.0;
}

vec4 random4(ivec2 cell) {
    uint key = uint(cell.x) * lattice_primes.x + uint(cell.y) * lattice_primes.y;
    key = (key ^ (key >> 15u)) * 0x2c1b3c6du;
    key = (key ^ (key >> 13u)) * 0x297a2d39u;
    key ^= key >> 16u;
    return vec4(ivec4((uvec4(key) >> uvec4(0, 8, 16, 24)) & 255u)) / 255.0;
}

uvec4 square_keys(vec2 corner) {
    uvec2 key = uvec2(ivec2(corner)) * lattice_primes.xy;
    return key.x + key.y + uvec4(0u, lattice_primes.x, lattice_primes.y, lattice_primes.x + lattice_primes.y);
}

// Value and gradient of the bilinear blend of four corners.
vec3 blend_square(vec4 corners, vec2 t) {
    vec2 columns = mix(corners.xy, corners.zw, t.y);
    return vec3(mix(columns.x, columns.y, t.x), columns.y - columns.x,
                mix(corners.z - corners.x, corners.w - corners.y, t.x));
}

// The value, in [-1, 1], and then its gradient.
vec3 noise(vec2 point) {
    vec2 corner = floor(point);
    vec2 f = point - corner;
    vec3 blend = blend_square(scramble(square_keys(corner)), f * f * (3.0 - 2.0 * f));
    return vec3(2.0 * blend.x - 1.0, 12.0 * f * (1.0 - f) * blend.yz);
}

vec4 noise(vec3 point) {
    vec3 corner = floor(point);
    vec3 f = point - corner;
    vec3 t = f * f * (3.0 - 2.0 * f);
    uvec4 keys = square_keys(corner.xy) + uint(int(corner.z)) * lattice_primes.z;
    vec3 near = blend_square(scramble(keys), t.xy);
    vec3 far = blend_square(scramble(keys + lattice_primes.z), t.xy);
    vec3 blend = mix(near, far, t.z);
    return vec4(2.0 * blend.x - 1.0, 12.0 * f * (1.0 - f) * vec3(blend.yz, far.x - near.x));
}

// 1 up to `start`, falling smoothly to 0 at `end`.
float fade(float start, float end, float value) {
    return 1.0 - smoothstep(start, end, value);
}

// 1 for a feature that spans several samples, falling to 0 before it would alias.
float resolved(float size_m, float footprint_m) {
    return clamp(0.7 * size_m / footprint_m - 0.7, 0.0, 1.0);
}

// Jimenez's interleaved gradient noise, in [0, 1): neighbouring pixels differ widely.
float pixel_noise(vec2 pixel) {
    return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
}
