// The Globals block. Define TARN_GLOBALS_BINDING before including this.
#ifndef TARN_GLOBALS_GLSL
#define TARN_GLOBALS_GLSL

#include "tarn/block_members.h"

// clang-format off
layout(std140, binding = TARN_GLOBALS_BINDING) uniform Globals { TARN_GLOBALS_MEMBERS(TARN_GLSL_MEMBER) };
// clang-format on

// The world position `block` + `local`, seen from the camera. The large parts cancel as integers, so the
// result is as precise 30,000 km out as at the origin.
vec3 tarn_camera_relative(ivec3 block, vec3 local) {
    return local + vec3(block - CameraBlockPos) + CameraOffset;
}

#endif
