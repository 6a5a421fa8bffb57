// A plan's pipelines, each with a layout of its own.
#pragma once

#include "executors/vulkan/gpu/pipelines.hpp"
#include <array>
#include <tarn/plan.hpp>

namespace tarn::vulkan {

struct Program {
    gpu::Layout layout{};
    gpu::Pipeline pipeline{};
    std::vector<plan::Slot> slots{};
    VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_COMPUTE;
    VkShaderStageFlags stages = 0;
    bool has_host_bindings = false;
};

VkDescriptorType type_of(plan::SlotKind kind);

class Programs {
public:
    /// Both must outlast it.
    static Result<Programs> create(const gpu::Device& device, const RendererDesc& desc);

    Result<void> add(const plan::Pipeline& pipeline);
    const Program& operator[](plan::PipelineId id) const { return programs_[id]; }

private:
    Result<gpu::Layout> create_layout(const plan::Pipeline& pipeline, VkShaderStageFlags stages) const;

    const gpu::Device* device_ = nullptr;
    const RendererDesc* desc_ = nullptr;
    std::array<gpu::Owned<VkSampler>, 3> samplers_; // in the order of their SlotKinds
    std::vector<Program> programs_;
};

} // namespace tarn::vulkan
