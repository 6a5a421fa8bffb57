// What lies in and beside the water.
#pragma once

#include <tarn/vectors.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace tarn {

enum class BedMaterial : std::uint8_t { none, rock, gravel, sand, silt };

enum class PropKind : std::uint8_t { boulder, log, reeds, tree, model };

struct ModelVertex {
    Vec3 position{};
    Vec3 normal{0, 1, 0};
    Vec2 uv{};
    Vec3 color{1, 1, 1}; // linear
};

/// An artist's mesh, y up.
struct Model {
    std::string name{};
    std::vector<ModelVertex> vertices{}; // three for each triangle
    std::int32_t texture_width = 0;
    std::vector<std::array<std::uint8_t, 4>> texture{}; // sRGB and alpha, by rows; may be empty
};

struct Prop {
    DVec3 position{}; // on the ground; a boulder's middle, so that half of it shows
    /// A boulder's diameter, a log's length, the height of reeds or a tree, and a model's scale.
    float size_m = 1;
    float yaw_deg = 0;       // from +x towards +z; a log lies along it
    std::uint16_t model = 0; // index into the models, for that kind
    PropKind kind = PropKind::boulder;
    std::uint8_t variant = 0; // picks among shapes and shades
};

} // namespace tarn
