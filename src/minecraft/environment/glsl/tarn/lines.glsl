// Lines of a fixed width in pixels. Define TARN_GLOBALS_BINDING, TARN_PROJECTION_BINDING and
// TARN_TRANSFORMS_BINDING before including this.
#ifndef TARN_LINES_GLSL
#define TARN_LINES_GLSL

#include "tarn/globals.glsl"
#include "tarn/projection.glsl"
#include "tarn/transforms.glsl"

// The clip position of one corner of a segment's strip. Send each end twice, with an even and an odd
// `vertex`; `direction` is the segment's, the same at both ends. `position` is from the camera.
vec4 tarn_line_corner(vec3 position, vec3 direction, float width_px, int vertex) {
    // Drawn a little towards the eye, a line wins the depth test against the surface that it lies on.
    const vec4 pull = vec4(vec3(255.0 / 256.0), 1.0);
    vec4 point = ProjMat * (pull * (ModelViewMat * vec4(position, 1.0)));
    vec4 ahead = ProjMat * (pull * (ModelViewMat * vec4(direction, 0.0)));

    // An end behind the eye would twist the strip, so it slides along the line to just in front.
    const float nearest_w = 0.01;
    if (point.w < nearest_w && abs(ahead.w) > 1e-6) {
        point += ahead * ((nearest_w - point.w) / ahead.w);
    }

    // The derivative of xy / w, times w squared. It is the same all along the line, so the two ends agree on
    // which side is which.
    vec2 along = (ahead.xy * point.w - point.xy * ahead.w) * ScreenSize;
    // A segment seen end-on has no direction on the screen.
    along = dot(along, along) > 1e-20 ? normalize(along) : vec2(1.0, 0.0);

    vec2 half_width = vec2(-along.y, along.x) * width_px / ScreenSize;
    point.xy += ((vertex & 1) == 0 ? point.w : -point.w) * half_width;
    return point;
}

#endif
