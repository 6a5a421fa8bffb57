// Cuts a branch's quad into twigs. `frond` is the way along it from 0 to 1, the way across from -1 to 1, and
// a seed, which is 0 on quads that stay whole.
bool between_twigs(vec3 frond) {
    float across = abs(frond.y);
    float width = min(frond.x / 0.62, (1.0 - frond.x) / 0.38);
    float place = 11.0 * (frond.x - 0.28 * across) + 0.37 * frond.z + (frond.y > 0.0 ? 0.5 : 0.0);
    float twig_length = 0.65 + 0.45 * fract(0.618 * floor(place) * floor(place));
    float off_twig =
        abs(2.0 * fract(place) - 1.0) + 0.35 * abs(2.0 * fract(9.0 * across + 2.0 * place) - 1.0);
    return frond.z > 0.5 && across > width * twig_length * (1.2 - 0.8 * off_twig * off_twig) && across > 0.04;
}
