// The images and meshes that a scene brings, on the device.
#pragma once

#include "executors/vulkan/gpu/resources.hpp"
#include "host/context.hpp"
#include "stage/setting.hpp"

namespace tarn::stage {

/// Trilinear.
Result<gpu::Owned<VkSampler>> create_repeating_sampler(const gpu::Device& device);

/// Each is empty where the setting has none.
struct SettingImages {
    static Result<SettingImages> upload(Context& context, const Setting& setting);

    gpu::Image sky, foam, algae;
    float sky_unit = 1; // of `sky`, in the units of its file
};

struct ModelMeshes {
    static Result<ModelMeshes> upload(Context& context, std::span<const Model> models);

    struct Mesh {
        std::uint32_t first_vertex = 0;
        std::uint32_t vertex_count = 0;
        int portal_layers = 0; // 0 for an ordinary model
        gpu::Image texture;
    };
    std::vector<Mesh> meshes;
    gpu::Buffer vertices;
};

} // namespace tarn::stage
