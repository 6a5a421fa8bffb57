// The Lighting block. Define TARN_LIGHTING_BINDING before including this.
#ifndef TARN_LIGHTING_GLSL
#define TARN_LIGHTING_GLSL

#include "tarn/block_members.h"

// clang-format off
layout(std140, binding = TARN_LIGHTING_BINDING) uniform Lighting { TARN_LIGHTING_MEMBERS(TARN_GLSL_MEMBER) };
// clang-format on

#endif
