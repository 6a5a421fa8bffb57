#version 460
// The yardstick for a device: 16 bilinear samples at each pixel.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba16f) writeonly uniform image2D target;

void main() {
    vec2 texel = 1.0 / vec2(textureSize(source, 0));
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < 16; ++tap) {
        sum +=
            textureLod(source, (vec2(gl_GlobalInvocationID.xy) + 1.3 * vec2(tap & 3, tap >> 2)) * texel, 0.0);
    }
    imageStore(target, ivec2(gl_GlobalInvocationID.xy), sum / 16.0);
}
