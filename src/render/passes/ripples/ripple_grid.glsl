// The ripples' square. A cell's wave is a complex number: its height, and its velocity potential times ω / g.
// In still water each Fourier mode of that just turns at ω, so a step is exact at any length.
#ifndef TARN_RENDER_RIPPLE_GRID_GLSL
#define TARN_RENDER_RIPPLE_GRID_GLSL

#include "render/passes/ripples/ripples_shared.glsl"
#include "render/shaderlib/frame.glsl"

layout(push_constant) uniform StepBlock {
    RippleStep tick;
};
#ifndef STATE_ACCESS
#define STATE_ACCESS readonly
#endif
layout(std430) STATE_ACCESS buffer RippleState {
    RippleCell state[];
};
#ifndef WORK_ACCESS
#define WORK_ACCESS readonly
#endif
layout(std430) WORK_ACCESS buffer RippleWork {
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

// The ripples fade towards their square's edge, and the simulation soaks them up there.
float ripple_margin(vec2 share) {
    const vec2 margin = vec2(0.0, 0.12); // of the side
    vec2 inside = min(share, 1.0 - share);
    return ramp(margin, min(inside.x, inside.y));
}

#endif
