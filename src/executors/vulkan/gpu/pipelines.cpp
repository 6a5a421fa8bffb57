#include "executors/vulkan/gpu/pipelines.hpp"

#include "core/try.hpp"

#include <array>

namespace tarn::gpu {
namespace {

template <class Container>
std::uint32_t count_of(const Container& items) {
    return static_cast<std::uint32_t>(items.size());
}

Result<Owned<VkShaderModule>> create_module(const Device& device, Spirv code) {
    const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = code.size_bytes(),
                                        .pCode = code.data()};
    return make(device, device.vkCreateShaderModule, device.vkDestroyShaderModule, info, "a shader");
}

VkSpecializationInfo specialisation_of(const std::optional<std::uint32_t>& constant) {
    static constexpr VkSpecializationMapEntry entry{0, 0, sizeof(std::uint32_t)};
    return constant ? VkSpecializationInfo{1, &entry, entry.size, &*constant} : VkSpecializationInfo{};
}

VkPipelineShaderStageCreateInfo stage_of(VkShaderStageFlagBits stage, VkShaderModule shader,
                                         const VkSpecializationInfo& special) {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = shader,
            .pName = "main",
            .pSpecializationInfo = special.mapEntryCount > 0 ? &special : nullptr};
}

VkRenderingAttachmentInfo attachment_of(const Target& target, VkImageLayout layout) {
    return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
            .imageView = target.view,
            .imageLayout = layout,
            .loadOp = target.clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
            .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
            .clearValue = target.clear.value_or(VkClearValue{})};
}

double value_of(const VkPipelineExecutableStatisticKHR& figure) {
    switch (figure.format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
        return figure.value.b32;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
        return static_cast<double>(figure.value.i64);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
        return static_cast<double>(figure.value.u64);
    default:
        return figure.value.f64;
    }
}

} // namespace

Result<Layout> Layout::create(const Device& device, std::span<const VkDescriptorType> types,
                              std::uint32_t push_bytes) {
    Layout layout;
    layout.types.assign(types.begin(), types.end());
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (std::uint32_t binding = 0; binding < types.size(); ++binding) {
        if (types[binding] != no_binding) {
            bindings.push_back({binding, types[binding], 1, VK_SHADER_STAGE_ALL, nullptr});
        }
    }
    const VkDescriptorSetLayoutCreateInfo set_info{.sType =
                                                       VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                   .bindingCount = count_of(bindings),
                                                   .pBindings = bindings.data()};
    TARN_ASSIGN(layout.set, make(device, device.vkCreateDescriptorSetLayout,
                                 device.vkDestroyDescriptorSetLayout, set_info, "a descriptor layout"));
    VkDescriptorSetLayout set = layout.set;
    const VkPushConstantRange push{VK_SHADER_STAGE_ALL, 0, push_bytes};
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = 1,
                                          .pSetLayouts = &set,
                                          .pushConstantRangeCount = push_bytes > 0 ? 1U : 0U,
                                          .pPushConstantRanges = &push};
    TARN_ASSIGN(layout.pipeline, make(device, device.vkCreatePipelineLayout, device.vkDestroyPipelineLayout,
                                      info, "a pipeline layout"));
    return layout;
}

Result<DescriptorSets> DescriptorSets::create(const Device& device, const Layout& layout,
                                              std::uint32_t count) {
    std::vector<VkDescriptorPoolSize> sizes;
    sizes.reserve(layout.types.size());
    for (const VkDescriptorType type : layout.types) {
        if (type != no_binding) {
            sizes.push_back({type, count});
        }
    }
    const VkDescriptorPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                               .maxSets = count,
                                               .poolSizeCount = count_of(sizes),
                                               .pPoolSizes = sizes.data()};
    DescriptorSets made;
    TARN_ASSIGN(made.pool, make(device, device.vkCreateDescriptorPool, device.vkDestroyDescriptorPool,
                                pool_info, "a descriptor pool"));
    const std::vector<VkDescriptorSetLayout> layouts(count, layout.set);
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, made.pool,
                                           count, layouts.data()};
    made.sets.resize(count);
    TARN_TRY(
        check(device.vkAllocateDescriptorSets(device.handle, &info, made.sets.data()), "descriptor sets"));
    return made;
}

void write_buffer(const Device& device, const Layout& layout, VkDescriptorSet set, std::uint32_t binding,
                  VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size) {
    const VkDescriptorBufferInfo info{buffer, offset, size};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .dstBinding = binding,
                                     .descriptorCount = 1,
                                     .descriptorType = layout.types[binding],
                                     .pBufferInfo = &info};
    device.vkUpdateDescriptorSets(device.handle, 1, &write, 0, nullptr);
}

void write_image(const Device& device, VkDescriptorSet set, std::uint32_t binding, VkImageView view,
                 VkSampler sampler) {
    const bool sampled = sampler != VK_NULL_HANDLE;
    const VkDescriptorImageInfo info{
        sampler, view, sampled ? VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL : VK_IMAGE_LAYOUT_GENERAL};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .dstBinding = binding,
                                     .descriptorCount = 1,
                                     .descriptorType = sampled ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                                               : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                                     .pImageInfo = &info};
    device.vkUpdateDescriptorSets(device.handle, 1, &write, 0, nullptr);
}

Result<Pipeline> create_compute(const Device& device, const Layout& layout, Spirv shader,
                                std::optional<std::uint32_t> constant) {
    const VkSpecializationInfo special = specialisation_of(constant);
    TARN_ASSIGN(const auto compiled, create_module(device, shader));
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .flags = device.pipeline_flags,
                                           .stage = stage_of(VK_SHADER_STAGE_COMPUTE_BIT, compiled, special),
                                           .layout = layout.pipeline};
    VkPipeline pipeline = VK_NULL_HANDLE;
    TARN_TRY(check(device.vkCreateComputePipelines(device.handle, device.host.pipeline_cache, 1, &info,
                                                   device.host.allocation_callbacks, &pipeline),
                   "a compute pipeline"));
    return Pipeline(device.handle, pipeline, device.vkDestroyPipeline, device.host.allocation_callbacks);
}

Result<Pipeline> create_graphics(const Device& device, const Layout& layout, const GraphicsDesc& desc,
                                 std::optional<std::uint32_t> constant) {
    const VkSpecializationInfo special = specialisation_of(constant);
    TARN_ASSIGN(const auto vertex, create_module(device, desc.vertex));
    std::vector stages{stage_of(VK_SHADER_STAGE_VERTEX_BIT, vertex, special)};
    Owned<VkShaderModule> fragment;
    if (!desc.fragment.empty()) {
        TARN_ASSIGN(fragment, create_module(device, desc.fragment));
        stages.push_back(stage_of(VK_SHADER_STAGE_FRAGMENT_BIT, fragment, special));
    }
    const VkVertexInputBindingDescription binding{0, desc.vertex_bytes, VK_VERTEX_INPUT_RATE_VERTEX};
    const VkPipelineVertexInputStateCreateInfo input{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = desc.attributes.empty() ? 0U : 1U,
        .pVertexBindingDescriptions = &binding,
        .vertexAttributeDescriptionCount = count_of(desc.attributes),
        .pVertexAttributeDescriptions = desc.attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkBool32 has_depth = desc.depth != VK_FORMAT_UNDEFINED ? VK_TRUE : VK_FALSE;
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = has_depth,
        .depthWriteEnable = has_depth,
        .depthCompareOp = desc.depth_test};
    const VkBlendOp operation = desc.keeps_highest ? VK_BLEND_OP_MAX : VK_BLEND_OP_ADD;
    const std::vector<VkPipelineColorBlendAttachmentState> targets(
        desc.colors.size(), {desc.blends || desc.keeps_highest ? VK_TRUE : VK_FALSE, VK_BLEND_FACTOR_ONE,
                             VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, operation, VK_BLEND_FACTOR_ZERO,
                             VK_BLEND_FACTOR_ONE, operation, 0xF});
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = count_of(targets),
        .pAttachments = targets.data()};
    constexpr std::array changing{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                   nullptr, 0, count_of(changing), changing.data()};
    const VkPipelineRenderingCreateInfo formats{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                .colorAttachmentCount = count_of(desc.colors),
                                                .pColorAttachmentFormats = desc.colors.data(),
                                                .depthAttachmentFormat = desc.depth};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .pNext = &formats,
                                            .flags = device.pipeline_flags,
                                            .stageCount = count_of(stages),
                                            .pStages = stages.data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pDepthStencilState = &depth,
                                            .pColorBlendState = &blend,
                                            .pDynamicState = &dynamic,
                                            .layout = layout.pipeline};
    VkPipeline pipeline = VK_NULL_HANDLE;
    TARN_TRY(check(device.vkCreateGraphicsPipelines(device.handle, device.host.pipeline_cache, 1, &info,
                                                    device.host.allocation_callbacks, &pipeline),
                   "a graphics pipeline"));
    return Pipeline(device.handle, pipeline, device.vkDestroyPipeline, device.host.allocation_callbacks);
}

Result<std::vector<ShaderStatistics>> statistics_of(const Device& device, VkPipeline pipeline) {
    const auto address =
        TARN_VULKAN_LOAD(device.host.get_instance_proc_addr, device.host.instance, vkGetDeviceProcAddr);
    const auto get_shaders = TARN_VULKAN_LOAD(address, device.handle, vkGetPipelineExecutablePropertiesKHR);
    const auto get_figures = TARN_VULKAN_LOAD(address, device.handle, vkGetPipelineExecutableStatisticsKHR);
    const VkPipelineInfoKHR whole{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, pipeline};
    TARN_ASSIGN(
        const auto shaders,
        enumerate(VkPipelineExecutablePropertiesKHR{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR},
                  "a pipeline's shaders", get_shaders, device.handle, &whole));
    std::vector<ShaderStatistics> all;
    for (const VkPipelineExecutablePropertiesKHR& shader : shaders) {
        const VkPipelineExecutableInfoKHR one{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr,
                                              pipeline, count_of(all)};
        TARN_ASSIGN(
            const auto figures,
            enumerate(VkPipelineExecutableStatisticKHR{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR},
                      "a shader's statistics", get_figures, device.handle, &one));
        all.push_back({shader.name, {}});
        for (const VkPipelineExecutableStatisticKHR& figure : figures) {
            all.back().figures.emplace_back(figure.name, value_of(figure));
        }
    }
    return all;
}

void begin_rendering(const Device& device, VkCommandBuffer commands, VkExtent2D size,
                     std::initializer_list<Target> colors, const Target& depth) {
    std::array<VkRenderingAttachmentInfo, 4> attachments{};
    std::uint32_t count = 0;
    for (const Target& color : colors) {
        attachments.at(count++) = attachment_of(color, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    }
    const auto depth_attachment = attachment_of(depth, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = {{0, 0}, size},
                               .layerCount = 1,
                               .colorAttachmentCount = count,
                               .pColorAttachments = attachments.data(),
                               .pDepthAttachment =
                                   depth.view != VK_NULL_HANDLE ? &depth_attachment : nullptr};
    device.vkCmdBeginRendering(commands, &info);
    const VkViewport viewport{0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0, 1};
    device.vkCmdSetViewport(commands, 0, 1, &viewport);
    device.vkCmdSetScissor(commands, 0, 1, &info.renderArea);
}

} // namespace tarn::gpu
