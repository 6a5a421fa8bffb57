#version 460
#extension GL_GOOGLE_include_directive : require
#include "render/passes/normals/surface.glsl"
#include "render/shaderlib/debug.glsl"

uniform texture2D mirror;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    show(shows_water(surface_anywhere(pixel)) ? load(mirror, pixel / patch_size()).rgb : vec3(0.0));
}
