#version 460
#extension GL_GOOGLE_include_directive : require
// The middle of a step: each column is transformed, its modes turn by the dispersion relation, and it goes
// back.
#define WORK_ACCESS
#include "render/passes/ripples/fourier.glsl"

float radians_a_cell(int index) {
    int frequency = int(bitfieldReverse(uint(index)) >> (32 - findMSB(tick.side)));
    return 2.0 * pi * float(min(frequency, tick.side - frequency)) / float(tick.side);
}

void main() {
    const float least_decay_per_s = 0.09; // under 1% is left after a minute
    const float deep_radians = 8.0;       // tanh is 1 by here, and can overflow further on
    const float short_decay_per_s = 0.2;  // at a radian a cell
    int column = int(gl_WorkGroupID.x);
    for (int row = int(gl_LocalInvocationID.x); row < tick.side; row += ripple_threads) {
        line[row] = work[row * tick.side + column].wave;
    }
    transform(false);
    for (int row = int(gl_LocalInvocationID.x); row < tick.side; row += ripple_threads) {
        float per_cell = length(vec2(radians_a_cell(column), radians_a_cell(row)));
        float k = per_cell / tick.cell_m;
        float rate = sqrt(gravity * k * tanh(min(k * tick.depth_m, deep_radians)));
        float decay = exp(-tick.step_s * (least_decay_per_s + short_decay_per_s * per_cell * per_cell));
        line[row] = turned_by(line[row], -rate * tick.step_s) * (decay / float(tick.side * tick.side));
    }
    transform(true);
    for (int row = int(gl_LocalInvocationID.x); row < tick.side; row += ripple_threads) {
        work[row * tick.side + column].wave = line[row];
    }
}
