// Minecraft 1.21.11's uniform blocks, byte for byte in std140.
#pragma once

#include <tarn/vectors.hpp>

#include <cstdint>
#include <limits>

namespace tarn {

struct Globals {
    alignas(16) IVec3 CameraBlockPos{}; // floor of the camera's position
    alignas(16) Vec3 CameraOffset{};    // CameraBlockPos minus the position
    alignas(8) Vec2 ScreenSize{};
    float GlintAlpha = 1;
    float GameTime = 0;
    std::int32_t MenuBlurRadius = 0;
    std::int32_t UseRgss = 0;
};

struct Projection {
    Mat4 ProjMat{};
};

struct DynamicTransforms {
    Mat4 ModelViewMat{}; // the camera's rotation alone
    Vec4 ColorModulator{1, 1, 1, 1};
    alignas(16) Vec3 ModelOffset{};
    alignas(16) Mat4 TextureMat{};
};

/// No fog by default.
struct Fog {
    Vec4 FogColor{};
    float FogEnvironmentalStart = std::numeric_limits<float>::max();
    float FogEnvironmentalEnd = std::numeric_limits<float>::max();
    float FogRenderDistanceStart = std::numeric_limits<float>::max();
    float FogRenderDistanceEnd = std::numeric_limits<float>::max();
    float FogSkyEnd = std::numeric_limits<float>::max();
    float FogCloudsEnd = std::numeric_limits<float>::max();
};

} // namespace tarn
