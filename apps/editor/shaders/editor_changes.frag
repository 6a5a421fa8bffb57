#version 460
// The pixels of `now` that differ from `before`, with their neighbours. The rest are clear.

layout(binding = 0) uniform sampler2D now;
layout(binding = 1) uniform sampler2D before;
layout(location = 0) out vec4 color;

const float least_change = 6.5 / 255.0; // to pass over dither

void main() {
    bool changed = false;
    for (int around = 0; around < 9; ++around) {
        ivec2 pixel = clamp(ivec2(gl_FragCoord.xy) + ivec2(around % 3, around / 3) - 1, ivec2(0),
                            textureSize(now, 0) - 1);
        vec3 change = abs(texelFetch(now, pixel, 0).rgb - texelFetch(before, pixel, 0).rgb);
        changed = changed || any(greaterThan(change, vec3(least_change)));
    }
    color = changed ? texelFetch(now, ivec2(gl_FragCoord.xy), 0) : vec4(0.0);
}
