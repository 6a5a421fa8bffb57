// What a test hands to its shaders. C++ reads this file too.
#define TARN_LIGHTMAP_BINDING 0
#define TARN_GLOBALS_BINDING 1
#define TARN_FOG_BINDING 2
#define TARN_TRANSFORMS_BINDING 3
#define TARN_PROJECTION_BINDING 4
#define TARN_CHUNK_SECTION_BINDING 5
#define TARN_LIGHTING_BINDING 6
#define CLAMPED_BINDING 7
#define REPEATED_BINDING 8

const int probe_white = 0;
const int probe_members = 1;
const int probe_fog = 2;
const int probe_glint = 3;
const int probe_portal = 4;
const int probe_blur = 5;
const int probe_sampling = 6;
const int probe_lightmap_uv = 7;
const int probe_camera_relative = 8;

#ifndef __cplusplus
layout(push_constant) uniform Probe {
    vec4 a;
    vec4 b;
    int mode;
};

// Each call to `emit` owns the next pixel of the row.
vec4 emitted = vec4(0.0);
int wanted_pixel = 0;

void emit(vec4 value) {
    emitted = wanted_pixel-- == 0 ? value : emitted;
}

void emit(mat4 matrix) {
    for (int column = 0; column < 4; ++column) {
        emit(matrix[column]);
    }
}
#endif
