#version 460
#extension GL_GOOGLE_include_directive : require
// For each vertex of the grid, the plane of the still water that the projector sees there.
#include "render/passes/still/still_hit.glsl"

layout(location = 0) out vec4 found;

void main() {
    found = vec4(plane, still_hit(frame.projector_position.xyz, projector_ray(gl_FragCoord.xy - 0.5)));
    gl_FragDepth = frame.near_m / found.w;
}
