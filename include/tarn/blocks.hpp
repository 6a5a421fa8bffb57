// Minecraft 1.21.11's uniform blocks, byte for byte in std140. Their members are listed in block_members.h.
#pragma once

#include <tarn/block_members.h>
#include <tarn/vectors.hpp>

#include <cstdint>

namespace tarn {

struct IVec2 {
    std::int32_t x = 0, y = 0;
};

// Each GLSL type's C++ form, with its std140 alignment.
#define TARN_STD140_int std::int32_t
#define TARN_STD140_float float
#define TARN_STD140_vec2 alignas(8) Vec2
#define TARN_STD140_ivec2 alignas(8) IVec2
#define TARN_STD140_vec3 alignas(16) Vec3
#define TARN_STD140_ivec3 alignas(16) IVec3
#define TARN_STD140_vec4 alignas(16) Vec4
#define TARN_STD140_mat4 alignas(16) Mat4
// clang-format off
#define TARN_BRACED(...) {__VA_ARGS__}
// clang-format on
#define TARN_CPP_MEMBER(type, name, initial) TARN_STD140_##type name TARN_BRACED initial;

struct Globals {
    TARN_GLOBALS_MEMBERS(TARN_CPP_MEMBER)
};

/// No fog by default.
struct Fog {
    TARN_FOG_MEMBERS(TARN_CPP_MEMBER)
};

struct DynamicTransforms {
    TARN_TRANSFORMS_MEMBERS(TARN_CPP_MEMBER)
};

struct Projection {
    TARN_PROJECTION_MEMBERS(TARN_CPP_MEMBER)
};

/// Noon by default.
struct LightmapInfo {
    TARN_LIGHTMAP_MEMBERS(TARN_CPP_MEMBER)
};

struct ChunkSection {
    TARN_CHUNK_SECTION_MEMBERS(TARN_CPP_MEMBER)
};

struct Lighting {
    TARN_LIGHTING_MEMBERS(TARN_CPP_MEMBER)
};

} // namespace tarn
