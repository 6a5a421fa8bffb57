// For vertex shaders: the rectangle of the screen that a box around a fall covers.
#ifndef TARN_RENDER_FALL_BOUNDS_GLSL
#define TARN_RENDER_FALL_BOUNDS_GLSL

#include "render/passes/falls/fall_instance.glsl"

layout(push_constant) uniform Parameters {
    FallParameters given;
};

// Gives the vertex's place in it, from -1 to 1.
vec2 cover_bounds() {
    Fall fall = take_fall();
    vec4 bounds = pixels_under(fall, box_around(fall.sheet, given.around));
    vec2 pixel =
        clamp(mix(bounds.xy, bounds.zw, bvec2(square_corner(gl_VertexIndex))), vec2(0.0), ScreenSize);
    gl_Position = vec4(2.0 * pixel / ScreenSize - 1.0, 0.5, 1.0);
    return (2.0 * pixel - (bounds.xy + bounds.zw)) / max(bounds.zw - bounds.xy, 1e-3);
}

#endif
