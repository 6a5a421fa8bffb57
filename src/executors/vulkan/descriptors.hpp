// One frame's descriptor sets: one for each step, written from its uses.
#pragma once

#include "executors/vulkan/programs.hpp"
#include "executors/vulkan/store.hpp"

namespace tarn::vulkan {

class Descriptors {
public:
    Descriptors(const gpu::Device& device, const Store& store, const Programs& programs)
        : device_(&device), store_(&store), programs_(&programs) {}

    /// Keeps a set for it, so that the first frame to choose it allocates none.
    Result<void> add(plan::PipelineId pipeline);

    /// Once the GPU is done with its sets.
    void reset() { taken_ = 0; }

    /// A set for each step, or null where it has no pipeline. Steps that bind the same share one.
    Result<std::span<const VkDescriptorSet>> write(std::span<const plan::Step> steps);

private:
    struct Kept {
        plan::PipelineId pipeline = 0;
        VkDescriptorSet set = VK_NULL_HANDLE;
    };

    Result<VkDescriptorSet> take(plan::PipelineId pipeline);
    void write(VkDescriptorSet set, const plan::Step& step) const;

    const gpu::Device* device_;
    const Store* store_;
    const Programs* programs_;
    std::vector<gpu::Owned<VkDescriptorPool>> pools_;
    std::vector<Kept> kept_; // those that this frame has taken come first
    std::size_t taken_ = 0;
    std::vector<VkDescriptorSet> sets_;
};

} // namespace tarn::vulkan
