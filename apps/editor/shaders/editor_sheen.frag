#version 460
#extension GL_GOOGLE_include_directive : require
// The glint on the selection. It only adds light.
#include "editor_view.glsl"

#include "tarn/glint.glsl"

layout(location = 0) in vec3 relative;
layout(location = 0) out vec4 color;

void main() {
    // Whole numbers of slanting bands, so that the pattern repeats as a glint's texture must.
    vec2 turns = 6.2831853 * tarn_glint_uv(gl_FragCoord.xy / ScreenSize.y);
    float bands =
        0.6 + 0.25 * sin(13.0 * turns.x + 11.0 * turns.y) + 0.15 * sin(31.0 * turns.x + 23.0 * turns.y);
    color = vec4(tarn_glint_light(vec4(vec3(bands), 1.0), tarn_fog_distances(relative)), 0.0);
}
