// One work group transforms one line in place. Frequencies stay in bit-reversed order between the two ways.
#ifndef TARN_RENDER_FOURIER_GLSL
#define TARN_RENDER_FOURIER_GLSL

#include "render/passes/ripples/ripple_grid.glsl"

layout(local_size_x = ripple_threads) in;

shared vec2 line[most_ripple_side];

vec2 turned_by(vec2 value, float angle) {
    vec2 turn = vec2(cos(angle), sin(angle));
    return vec2(value.x * turn.x - value.y * turn.y, value.x * turn.y + value.y * turn.x);
}

// Decimation in frequency, and its exact inverse without the factor of 1 / side.
void transform(bool inverse) {
    for (int stage = 1; stage < tick.side; stage *= 2) {
        barrier();
        int gap = inverse ? stage : tick.side / (2 * stage);
        for (int pair = int(gl_LocalInvocationID.x); pair < tick.side / 2; pair += ripple_threads) {
            int first = 2 * pair - (pair & (gap - 1));
            float angle = pi * float(pair & (gap - 1)) / float(gap);
            vec2 a = line[first];
            vec2 b = line[first + gap];
            vec2 twisted = turned_by(inverse ? b : a - b, inverse ? angle : -angle);
            line[first] = a + (inverse ? twisted : b);
            line[first + gap] = inverse ? a - twisted : twisted;
        }
    }
    barrier();
}

#endif
