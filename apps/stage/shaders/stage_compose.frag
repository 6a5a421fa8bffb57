#version 460
#extension GL_GOOGLE_include_directive : require
// Filters the lit samples down to pixels and puts the sky behind them. Depth is the middle sample's.
#include "noise.glsl"
#include "view.glsl"

#include "lamps.glsl"
#include "sky.glsl"

layout(binding = depth_binding) uniform sampler2D depths;
layout(binding = lit_binding) uniform sampler2D lit;
layout(location = 0) out vec4 color;

void main() {
    ivec2 middle = (1 + scenery.subsampled) * ivec2(gl_FragCoord.xy) + scenery.subsampled;
    vec4 ground = vec4(0.0);
    for (int j = -1; j <= 1; ++j) {
        for (int i = -1; i <= 1; ++i) {
            ground += texelFetch(lit, middle + scenery.subsampled * ivec2(i, j), 0) *
                      (float((2 - abs(i)) * (2 - abs(j))) / 16.0);
        }
    }
    vec3 ray = ray_through(vec2(middle) + 0.5);
    float depth = texelFetch(depths, middle, 0).x;
    vec3 sky = sky_radiance(normalize(ray), ground.a < 1.0);
    vec3 halos = lamp_halos(normalize(ray), length(ray) * ProjMat[3][2] / max(depth, 1e-9));
    color = vec4(min(ground.rgb + ((1.0 - ground.a) * sky + halos) * scenery.exposure, brightest), 1.0);
    gl_FragDepth = depth;
}
