// What hides the cascades' repeats.
#ifndef TARN_RENDER_CASCADE_WARP_GLSL
#define TARN_RENDER_CASCADE_WARP_GLSL

#include "render/passes/cascades/cascades_shared.glsl"

const vec4 warp_cycles = vec4(23.0, 9.0, -11.0, 19.0) / float(cascade_repeats); // a side
const float warp_sides = 0.06;
const vec2 layer_shift_sides = vec2(0.37, 0.59); // from one of a current's layers to the next

// Two parabolas, from -1 to 1.
vec4 undulation(vec4 turns) {
    vec4 t = turns - roundEven(turns);
    return t * (8.0 - 16.0 * abs(t));
}

// For one cascade, in sides.
vec2 warped(vec2 place) {
    return place + warp_sides * undulation(warp_cycles.zxzx * place.x + warp_cycles.wywy * place.y).xy;
}

#endif
