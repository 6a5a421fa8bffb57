// The DynamicTransforms block. Define TARN_TRANSFORMS_BINDING before including this.
#ifndef TARN_TRANSFORMS_GLSL
#define TARN_TRANSFORMS_GLSL

#include "tarn/block_members.h"

// clang-format off
layout(std140, binding = TARN_TRANSFORMS_BINDING) uniform DynamicTransforms { TARN_TRANSFORMS_MEMBERS(TARN_GLSL_MEMBER) };
// clang-format on

#endif
