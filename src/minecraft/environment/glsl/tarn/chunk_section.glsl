// The ChunkSection block. Define TARN_CHUNK_SECTION_BINDING before including this.
#ifndef TARN_CHUNK_SECTION_GLSL
#define TARN_CHUNK_SECTION_GLSL

#include "tarn/block_members.h"

// clang-format off
layout(std140, binding = TARN_CHUNK_SECTION_BINDING) uniform ChunkSection { TARN_CHUNK_SECTION_MEMBERS(TARN_GLSL_MEMBER) };
// clang-format on

#endif
