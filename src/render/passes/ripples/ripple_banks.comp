#version 460
#extension GL_GOOGLE_include_directive : require
// The end of a step: each row goes back. Land is held flat, which reflects the ripples.
#define STATE_ACCESS
#include "render/passes/ripples/fourier.glsl"

void main() {
    int first = int(gl_WorkGroupID.x) * tick.side;
    for (int column = int(gl_LocalInvocationID.x); column < tick.side; column += ripple_threads) {
        line[column] = work[first + column].wave;
    }
    transform(true);
    for (int column = int(gl_LocalInvocationID.x); column < tick.side; column += ripple_threads) {
        RippleCell cell = work[first + column];
        cell.wave = cell.kept * (line[column] - vec2(cell.draught_m, 0.0));
        cell.foam *= cell.kept;
        state[first + column] = cell;
    }
}
