#version 460
#extension GL_GOOGLE_include_directive : require
// The film that clings to the lens along the waterline bends light away. It blends black over the frame.
// With the lens at the surface, every tile is wet.
#include "render/passes/normals/surface.glsl"

layout(location = 0) out vec4 color;

void main() {
    const int taps = 8;           // two rings of four
    const int rows_a_pixel = 720; // it is a pixel wider for each so many rows of the frame
    const float darkest = 0.5;
    const float darkest_taps = 3.0;
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    bool wet = seen_through_water(surface_at(pixel));
    float share = 0.0;
    for (int tap = 0; tap < taps; ++tap) {
        ivec2 offset = (1 + tap / 4) * (1 + int(ScreenSize.y) / rows_a_pixel) *
                       (tap % 2 == 0 ? ivec2(1, 0) : ivec2(0, 1)) * ((tap & 2) - 1);
        share += float(
            seen_through_water(surface_at(clamp(pixel + offset, ivec2(0), ivec2(ScreenSize) - 1))) != wet);
    }
    color = vec4(0.0, 0.0, 0.0, darkest * min(share / darkest_taps, 1.0));
}
