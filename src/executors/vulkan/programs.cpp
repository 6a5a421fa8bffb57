#include "executors/vulkan/programs.hpp"

#include "executors/vulkan/gpu/resources.hpp"
#include "executors/vulkan/handles.hpp"
#include <algorithm>
#include <fmt/core.h>

namespace tarn::vulkan {
namespace {

using plan::SlotKind;

VkShaderStageFlags flag_of(plan::Stage stage) {
    return stage == plan::Stage::vertex     ? VK_SHADER_STAGE_VERTEX_BIT
           : stage == plan::Stage::fragment ? VK_SHADER_STAGE_FRAGMENT_BIT
                                            : VK_SHADER_STAGE_COMPUTE_BIT;
}

Result<void> check_limits(const plan::Pipeline& pipeline, const VkPhysicalDeviceLimits& limits) {
    for (const auto& [type, most, what] :
         {std::tuple{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, limits.maxPerStageDescriptorUniformBuffers,
                     "uniform buffers"},
          {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, limits.maxPerStageDescriptorStorageBuffers, "storage buffers"},
          {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, limits.maxPerStageDescriptorSampledImages, "sampled images"},
          {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, limits.maxPerStageDescriptorStorageImages, "storage images"}}) {
        std::array<std::uint32_t, 3> counts{};
        for (const plan::Slot& slot : pipeline.slots) {
            counts.at(static_cast<std::size_t>(slot.stage)) += type_of(slot.kind) == type ? 1 : 0;
        }
        if (const std::uint32_t count = std::ranges::max(counts); count > most) {
            return Error{fmt::format("Tarn needs {} {} in a shader of the {} pass, and the device allows {}",
                                     count, what, pipeline.pass, most)};
        }
    }
    return {};
}

} // namespace

VkDescriptorType type_of(SlotKind kind) {
    switch (kind) {
    case SlotKind::uniform_buffer:
        return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case SlotKind::read_buffer:
    case SlotKind::written_buffer:
        return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    case SlotKind::texture:
        return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    case SlotKind::read_image:
    case SlotKind::written_image:
        return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    default:
        return VK_DESCRIPTOR_TYPE_SAMPLER;
    }
}

Result<Programs> Programs::create(const gpu::Device& device, const RendererDesc& desc) {
    Programs made;
    made.device_ = &device;
    made.desc_ = &desc;
    TARN_ASSIGN(made.samplers_[0], gpu::create_sampler(device, VK_FILTER_NEAREST));
    TARN_ASSIGN(made.samplers_[1], gpu::create_sampler(device, VK_FILTER_LINEAR));
    TARN_ASSIGN(made.samplers_[2],
                gpu::create_sampler(device, VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_REPEAT));
    return made;
}

Result<gpu::Layout> Programs::create_layout(const plan::Pipeline& pipeline, VkShaderStageFlags stages) const {
    const gpu::Device& device = *device_;
    const std::array<VkSampler, 3> samplers{samplers_[0], samplers_[1], samplers_[2]};
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    bindings.reserve(pipeline.slots.size());
    for (const plan::Slot& slot : pipeline.slots) {
        const int sampler = static_cast<int>(slot.kind) - static_cast<int>(SlotKind::nearest_sampler);
        bindings.push_back({slot.binding, type_of(slot.kind), 1, flag_of(slot.stage),
                            sampler >= 0 ? &samplers.at(sampler) : nullptr});
    }
    gpu::Layout layout;
    const VkDescriptorSetLayoutCreateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                              .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                                              .pBindings = bindings.data()};
    TARN_ASSIGN(layout.set, gpu::make(device, device.vkCreateDescriptorSetLayout,
                                      device.vkDestroyDescriptorSetLayout, set, "a descriptor layout"));
    const std::array<VkDescriptorSetLayout, 2> sets{layout.set, desc_->host_bindings_layout};
    const VkPushConstantRange parameters{stages, 0, plan::most_parameter_bytes};
    const VkPipelineLayoutCreateInfo whole{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                           .setLayoutCount = pipeline.has_host_bindings ? 2U : 1U,
                                           .pSetLayouts = sets.data(),
                                           .pushConstantRangeCount = 1,
                                           .pPushConstantRanges = &parameters};
    TARN_ASSIGN(layout.pipeline, gpu::make(device, device.vkCreatePipelineLayout,
                                           device.vkDestroyPipelineLayout, whole, "a pipeline layout"));
    return layout;
}

Result<void> Programs::add(const plan::Pipeline& pipeline) {
    TARN_TRY(check_limits(pipeline, device_->properties.limits));
    if (pipeline.has_host_bindings && desc_->host_bindings_layout == VK_NULL_HANDLE) {
        return Error{"is needed, as one of host_shaders uses set 1", "", 0, "host_bindings_layout"};
    }
    const bool computes = !pipeline.compute.spirv.empty();
    Program made{.slots = {pipeline.slots.begin(), pipeline.slots.end()},
                 .point = computes ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS,
                 .stages = computes ? flag_of(plan::Stage::compute)
                                    : flag_of(plan::Stage::vertex) | flag_of(plan::Stage::fragment),
                 .has_host_bindings = pipeline.has_host_bindings};
    TARN_ASSIGN(made.layout, create_layout(pipeline, made.stages));
    if (computes) {
        TARN_ASSIGN(made.pipeline,
                    gpu::create_compute(*device_, made.layout, pipeline.compute.spirv, pipeline.features));
    } else {
        gpu::GraphicsDesc desc{.vertex = pipeline.vertex.spirv,
                               .fragment = pipeline.fragment.spirv,
                               .depth = format_of(pipeline.depth, *desc_),
                               .depth_test = pipeline.depth_test == plan::DepthTest::always
                                                 ? VK_COMPARE_OP_ALWAYS
                                                 : VK_COMPARE_OP_GREATER,
                               .blends = pipeline.blend == plan::Blend::over,
                               .keeps_highest = pipeline.blend == plan::Blend::highest};
        desc.colors.assign(pipeline.color != plan::Format::none ? 1 : 0, format_of(pipeline.color, *desc_));
        TARN_ASSIGN(made.pipeline, gpu::create_graphics(*device_, made.layout, desc, pipeline.features));
    }
    programs_.resize(std::max<std::size_t>(programs_.size(), pipeline.id + 1));
    programs_[pipeline.id] = std::move(made);
    return {};
}

} // namespace tarn::vulkan
