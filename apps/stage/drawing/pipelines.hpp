// What every view of the stage draws with.
#pragma once

#include "executors/vulkan/gpu/pipelines.hpp"
#include "executors/vulkan/gpu/resources.hpp"

#include <array>

namespace tarn::stage {

inline constexpr VkFormat color_format = VK_FORMAT_R16G16B16A16_SFLOAT;
inline constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
inline constexpr VkFormat surface_format = VK_FORMAT_R32G32B32A32_UINT; // see shaders/surface.glsl
inline constexpr VkFormat display_format =
    VK_FORMAT_R8G8B8A8_UNORM; // the shader encodes sRGB, to dither after it

inline constexpr std::uint32_t quads_per_draw = 16384; // as many as 16-bit indices reach

struct Pipelines {
    enum Shape : std::uint8_t { tree, stone, blades, turned, ground, mesh, shape_count };

    static Result<Pipelines> create(const gpu::Device& device);

    /// Of a prop that is not a model.
    static Shape shape_of(int kind);

    gpu::Layout scenery_layout, display_layout;
    std::array<gpu::Pipeline, shape_count> surfaces, casters;
    gpu::Pipeline light, compose, tone, edges;
    gpu::Owned<VkSampler> nearest, linear, repeating;
    gpu::Buffer indices; // a chunk's, and then those of a run of quads
    std::uint32_t chunk_index_count = 0;
};

} // namespace tarn::stage
