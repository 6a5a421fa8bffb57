// The images and buffers that one view's passes hand to each other.
#pragma once

#include "executors/vulkan/gpu/pipelines.hpp"
#include "executors/vulkan/gpu/resources.hpp"
#include "render/frame_constants.hpp"
#include "render/patterns.hpp"

namespace tarn::render {

inline constexpr VkFormat plane_format = VK_FORMAT_R32G32B32A32_SFLOAT;
inline constexpr VkFormat hit_format = VK_FORMAT_R32G32_UINT;
inline constexpr VkFormat hull_count_format = VK_FORMAT_R16G16_SFLOAT;
inline constexpr VkFormat own_depth_format = VK_FORMAT_D32_SFLOAT;
inline constexpr std::size_t indices_a_tile = std::size_t{6} * tile_quads * tile_quads;

struct ViewResources {
    static Result<ViewResources> create(const gpu::Device& device, const ViewDesc& desc, bool motion_vectors);

    /// Makes the images that only some frames need, the first time that one does.
    Result<void> provide(const gpu::Device& device, bool hulls, bool split, bool surface_positions);

    /// Passes everything that both queues use from one to the other, ready to be read.
    void hand_over(const gpu::Device& device, const gpu::Crossing& crossing);

    gpu::Buffer uniforms, pyramid, visible, grid, work, tile_indices, atomic_hits, light_masks, screen_tiles;
    gpu::Buffer counts; // a copy of the work's, for the CPU
    gpu::Owned<VkQueryPool> occlusion;
    gpu::Image materials;
    gpu::Image planes, plane_depth; // one texel for each vertex of the grid
    gpu::Image mirror, blurred;     // one for each patch
    // One for each pixel, or a single texel in a view that has no use for them.
    gpu::Image hits, hit_depth, surface, shading, mixture, cover, motion, veil;
    gpu::Image hull_counts, depth_copy, positions; // null until provided
};

Result<gpu::Image> create_materials(const gpu::Device& device);

struct Samplers {
    gpu::Owned<VkSampler> nearest, linear, repeating;
};

Result<gpu::Layout> create_layout(const gpu::Device& device);

/// What views and the ripples' simulation both bind.
void write_world_descriptors(const gpu::Device& device, const gpu::Layout& layout, VkDescriptorSet set,
                             const Samplers& samplers, const gpu::Buffer& uniforms,
                             const WorldResources& world);

/// `ripples` may be null.
void write_descriptors(const gpu::Device& device, const gpu::Layout& layout, VkDescriptorSet set,
                       const Samplers& samplers, const Patterns& patterns, const ViewResources& view,
                       const WorldCache& cache, const ViewFrame& frame, VkImageView ripples, bool split);

} // namespace tarn::render
