#version 460
#extension GL_GOOGLE_include_directive : require
#include "editor_view.glsl"

#include "tarn/projection.glsl"
#include "tarn/transforms.glsl"

layout(location = 0) in vec3 position;
layout(location = 0) out vec3 relative;

void main() {
    relative = position;
    gl_Position = for_viewport(ProjMat * ModelViewMat * vec4(position, 1.0));
}
