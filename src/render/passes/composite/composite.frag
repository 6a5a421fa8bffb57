#version 460
#extension GL_GOOGLE_include_directive : require
// Copies the lit water and its depth into the host's targets.
#include "render/passes/classify/wet_squares.glsl"
#include "render/shaderlib/scene.glsl"

layout(rgba16f) readonly uniform image2D lit;

layout(location = 0) out vec4 color;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uint found = surface_in_square(pixel);
    if (found == 0u) {
        discard;
    }
    // The sea goes on past a far plane.
    gl_FragDepth = has(with_wet_lens) && !shows_water(found)
                       ? load(scene_depth, pixel).x
                       : clamp(stored_depth_of(view_depth_of(found), gl_FragCoord.xy), 0.0, 1.0);
    color = imageLoad(lit, pixel);
}
