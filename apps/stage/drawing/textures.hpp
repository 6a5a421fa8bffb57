// The images and meshes that a scene brings, made ready for a device.
#pragma once

#include "stage/setting.hpp"

#include <span>

namespace tarn::stage {

/// RGBA in half floats, with every mip level. Empty for none.
struct PackedTexture {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t levels = 0;
    std::vector<std::uint64_t> texels{};
};

struct SettingTextures {
    explicit SettingTextures(const Setting& setting);

    PackedTexture sky, foam, algae;
    float sky_unit = 1; // of `sky`, in the units of its file
};

struct ModelSet {
    ModelSet(std::span<const Model> of_world, std::span<const Model> of_movers);

    struct Mesh {
        std::uint32_t first_vertex = 0;
        std::uint32_t vertex_count = 0;
        int portal_layers = 0; // 0 for an ordinary model
        PackedTexture texture;
    };
    std::vector<Mesh> meshes;
    std::vector<ModelVertex> vertices;
    int first_mover = 0;
};

} // namespace tarn::stage
