// What the debug views share. docs/rendering.md gives each one's encoding.
#ifndef TARN_RENDER_DEBUG_GLSL
#define TARN_RENDER_DEBUG_GLSL

layout(location = 0) out vec4 color;

void show(vec3 value) {
    color = vec4(clamp(value, 0.0, 1.0), 1.0);
}

float nearness(float inverse_depth) {
    const float octaves = 14.0; // from 1 m, which is white, to black
    return inverse_depth > 0.0 ? 1.0 + log2(inverse_depth) / octaves : 0.0;
}

#endif
