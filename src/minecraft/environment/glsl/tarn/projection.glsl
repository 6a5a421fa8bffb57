// The Projection block. Define TARN_PROJECTION_BINDING before including this.
#ifndef TARN_PROJECTION_GLSL
#define TARN_PROJECTION_GLSL

#include "tarn/block_members.h"

// clang-format off
layout(std140, binding = TARN_PROJECTION_BINDING) uniform Projection { TARN_PROJECTION_MEMBERS(TARN_GLSL_MEMBER) };
// clang-format on

#endif
