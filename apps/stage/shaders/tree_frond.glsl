// Cuts a broadleaf tree's quad into a ragged spray of leaves. `place` is from -1 to 1.
bool between_leaves(vec2 place, float seed) {
    vec2 turn = vec2(cos(seed), sin(seed)) * 2.6;
    vec2 leaves = mat2(turn, -turn.y, turn.x) * place + seed * vec2(0.37, 0.61);
    leaves += 0.35 * sin(1.7 * leaves.yx + seed); // no two rows alike
    vec2 cell = floor(leaves);
    vec2 random = fract(vec2(0.618, 0.271) * cell.x * (cell.x + 3.0) + vec2(0.414, 0.733) * cell.y * cell.y +
                        0.27 * cell.x * cell.y);
    vec2 along = normalize(random - 0.501);
    vec2 off = mat2(along, -along.y, along.x) * (leaves - cell - 0.5);
    bool missing = fract(7.0 * random.x) < 1.25 * dot(place, place) - 0.15;
    return missing || abs(off.y) > 0.4 - 1.1 * off.x * off.x;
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
