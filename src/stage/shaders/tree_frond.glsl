// Cuts a broadleaf tree's quad into a ragged spray of leaves. `place` is from -1 to 1.
bool between_leaves(vec2 place, float seed) {
    vec2 leaves = mat2(2.9, 1.3, -1.3, 2.9) * place + seed * vec2(0.37, 0.61);
    vec2 cell = floor(leaves);
    float random = fract(0.618 * cell.x * cell.x + 0.414 * cell.y * cell.y + 0.27 * cell.x * cell.y);
    vec2 off = leaves - cell - 0.5;
    off.x += (2.0 * random - 1.0) * off.y;
    return length(off) > 0.85 - 0.6 * dot(place, place) - 0.25 * random;
}

// Cuts a branch's quad into twigs. `frond` is the way along it from 0 to 1, the way across from -1 to 1, and
// a seed, which is 0 on quads that stay whole and negative on sprays of leaves.
bool between_twigs(vec3 frond) {
    if (frond.z < -0.5) {
        return between_leaves(frond.xy, round(frond.z));
    }
    float across = abs(frond.y);
    float width = min(frond.x / 0.62, (1.0 - frond.x) / 0.38);
    float place = 11.0 * (frond.x - 0.28 * across) + 0.37 * frond.z + (frond.y > 0.0 ? 0.5 : 0.0);
    float twig_length = 0.65 + 0.45 * fract(0.618 * floor(place) * floor(place));
    float off_twig =
        abs(2.0 * fract(place) - 1.0) + 0.35 * abs(2.0 * fract(9.0 * across + 2.0 * place) - 1.0);
    return frond.z > 0.5 && across > width * twig_length * (1.2 - 0.8 * off_twig * off_twig) && across > 0.04;
}
