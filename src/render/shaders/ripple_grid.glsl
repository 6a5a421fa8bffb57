// The ripples' square. A cell's wave is a complex number: its height, and its velocity potential times ω / g.
// In still water each Fourier mode of that just turns at ω, so a step is exact at any length.
layout(push_constant) uniform StepBlock {
    RippleStep tick;
};
layout(std430, binding = bind_ripple_state) buffer RippleState {
    RippleCell state[];
};
layout(std430, binding = bind_ripple_work) buffer RippleWork {
    RippleCell work[];
};

vec2 cell_place(ivec2 cell) {
    return tick.corner + vec2(cell) * tick.cell_m;
}

// Wave, foam and 0. Outside the square the water is calm.
vec4 state_at(ivec2 cell) {
    RippleCell found = state[clamp(cell.y, 0, tick.side - 1) * tick.side + clamp(cell.x, 0, tick.side - 1)];
    return cell == clamp(cell, 0, tick.side - 1) ? vec4(found.wave, found.foam, 0.0) : vec4(0.0);
}
