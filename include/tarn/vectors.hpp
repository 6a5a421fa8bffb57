// Plain vectors for the API. World space is in metres: x east, y up, z south.
#pragma once

#include <array>
#include <cstdint>

namespace tarn {

struct Vec2 {
    float x = 0, y = 0;
};
struct Vec3 {
    float x = 0, y = 0, z = 0;
};
struct Vec4 {
    float x = 0, y = 0, z = 0, w = 0;
};
struct IVec3 {
    std::int32_t x = 0, y = 0, z = 0;
};
struct DVec3 {
    double x = 0, y = 0, z = 0;
};

/// A place or a size on the horizontal plane.
struct Xz {
    double x = 0, z = 0;
};

/// Column-major, as in GLSL. The identity by default.
struct Mat4 {
    std::array<float, 16> m{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
};

} // namespace tarn
