#version 450
#extension GL_GOOGLE_include_directive : require
// ChunkSection has a ModelViewMat of its own, so it cannot share a shader with DynamicTransforms.

#include "probe.glsl"
#include "tarn/chunk_section.glsl"
#include "tarn/globals.glsl"

layout(location = 0) out vec4 color;

void main() {
    wanted_pixel = int(gl_FragCoord.x);
    if (mode == probe_camera_relative) {
        emit(vec4(tarn_camera_relative(ChunkPosition, a.xyz), 0));
    }
    emit(ModelViewMat);
    emit(vec4(ChunkVisibility, TextureSize, 0));
    emit(vec4(ChunkPosition, 0));
    color = emitted;
}
