// Pipelines over one descriptor set, and the commands that start a draw.
#pragma once

#include "executors/vulkan/gpu/device.hpp"

#include <optional>
#include <span>
#include <vector>

namespace tarn::gpu {

inline constexpr VkDescriptorType no_binding = VK_DESCRIPTOR_TYPE_MAX_ENUM; // leaves a gap in a layout

/// One descriptor set whose binding i has types[i], and push constants, all visible to every stage.
struct Layout {
    static Result<Layout> create(const Device& device, std::span<const VkDescriptorType> types,
                                 std::uint32_t push_bytes = 0);

    std::vector<VkDescriptorType> types;
    Owned<VkDescriptorSetLayout> set;
    Owned<VkPipelineLayout> pipeline;
};

struct DescriptorSets {
    static Result<DescriptorSets> create(const Device& device, const Layout& layout, std::uint32_t count);

    Owned<VkDescriptorPool> pool;
    std::vector<VkDescriptorSet> sets;
};

void write_buffer(const Device& device, const Layout& layout, VkDescriptorSet set, std::uint32_t binding,
                  VkBuffer buffer, VkDeviceSize offset = 0, VkDeviceSize size = VK_WHOLE_SIZE);

/// A sampled image with a sampler, and a storage image without.
void write_image(const Device& device, VkDescriptorSet set, std::uint32_t binding, VkImageView view,
                 VkSampler sampler = VK_NULL_HANDLE);

using Spirv = std::span<const std::uint32_t>;
using Pipeline = Owned<VkPipeline>;

/// `constant` is specialisation constant 0, here and in every stage of a graphics pipeline.
Result<Pipeline> create_compute(const Device& device, const Layout& layout, Spirv shader,
                                std::optional<std::uint32_t> constant = {});

/// Triangle lists, without culling.
struct GraphicsDesc {
    Spirv vertex{};
    Spirv fragment{}; // may be empty for depth alone
    std::vector<VkFormat> colors{};
    VkFormat depth = VK_FORMAT_UNDEFINED;
    VkCompareOp depth_test = VK_COMPARE_OP_GREATER;
    std::uint32_t vertex_bytes = 0; // the stride of binding 0
    std::vector<VkVertexInputAttributeDescription> attributes{};
    bool blends = false; // colour premultiplied by its alpha, over the target
    bool keeps_highest = false;
};

Result<Pipeline> create_graphics(const Device& device, const Layout& layout, const GraphicsDesc& desc,
                                 std::optional<std::uint32_t> constant = {});

struct ShaderStatistics {
    std::string shader;
    std::vector<std::pair<std::string, double>> figures; // as the driver names them
};

/// Needs VK_KHR_pipeline_executable_properties, and a device whose `pipeline_flags` capture statistics.
Result<std::vector<ShaderStatistics>> statistics_of(const Device& device, VkPipeline pipeline);

struct Target {
    VkImageView view = VK_NULL_HANDLE;
    std::optional<VkClearValue> clear{}; // without it the contents are kept
};

/// Begins rendering to at most four colour targets, with a viewport in which clip y = -1 is the first row.
void begin_rendering(const Device& device, VkCommandBuffer commands, VkExtent2D size,
                     std::initializer_list<Target> colors, const Target& depth = {});

} // namespace tarn::gpu
