#version 450
#extension GL_GOOGLE_include_directive : require
// The light map pass. Draw it over all of a 16 x 16 RGBA8 target.

#define TARN_LIGHTMAP_BINDING 0
#include "tarn/lightmap.glsl"

layout(location = 0) out vec4 color;

void main() {
    color = vec4(tarn_lightmap_color(floor(gl_FragCoord.xy)), 1.0);
}
