#include "executors/vulkan/descriptors.hpp"

#include <algorithm>

namespace tarn::vulkan {
namespace {

constexpr std::uint32_t sets_a_pool = 64;
constexpr std::size_t steps_looked_back = 3; // the ripples' three kernels take turns

/// WebGPU's default limits, for two stages.
constexpr std::array<VkDescriptorPoolSize, 5> pool_sizes{
    {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 24 * sets_a_pool},
     {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 16 * sets_a_pool},
     {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 32 * sets_a_pool},
     {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 8 * sets_a_pool},
     {VK_DESCRIPTOR_TYPE_SAMPLER, 6 * sets_a_pool}}};

bool bind_the_same(const plan::Step& a, const plan::Step& b) {
    return a.pipeline == b.pipeline && std::ranges::all_of(a.uses, [&](const plan::ResourceUse& use) {
               const auto at = static_cast<std::size_t>(&use - a.uses.data());
               return use.slot == plan::no_slot ||
                      (at < b.uses.size() && use.slot == b.uses[at].slot &&
                       use.resource == b.uses[at].resource && use.host == b.uses[at].host &&
                       use.offset == b.uses[at].offset && use.bytes == b.uses[at].bytes);
           });
}

} // namespace

Result<void> Descriptors::add(plan::PipelineId pipeline) {
    if (kept_.size() == pools_.size() * sets_a_pool) {
        kept_.reserve(kept_.size() + sets_a_pool);
        const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                              .maxSets = sets_a_pool,
                                              .poolSizeCount = pool_sizes.size(),
                                              .pPoolSizes = pool_sizes.data()};
        TARN_ASSIGN(auto pool, gpu::make(*device_, device_->vkCreateDescriptorPool,
                                         device_->vkDestroyDescriptorPool, info, "a descriptor pool"));
        pools_.push_back(std::move(pool));
    }
    VkDescriptorSetLayout layout = (*programs_)[pipeline].layout.set;
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                           pools_.back(), 1, &layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    TARN_TRY(gpu::check(device_->vkAllocateDescriptorSets(device_->handle, &info, &set), "descriptor sets"));
    kept_.push_back({pipeline, set});
    return {};
}

Result<VkDescriptorSet> Descriptors::take(plan::PipelineId pipeline) {
    std::size_t spare = taken_;
    while (spare < kept_.size() && kept_[spare].pipeline != pipeline) {
        ++spare;
    }
    if (spare == kept_.size()) {
        TARN_TRY(add(pipeline));
    }
    std::swap(kept_[taken_], kept_[spare]);
    return kept_[taken_++].set;
}

void Descriptors::write(VkDescriptorSet set, const plan::Step& step) const {
    constexpr std::size_t batch = 32;
    std::array<VkWriteDescriptorSet, batch> writes;
    std::array<VkDescriptorBufferInfo, batch> buffers;
    std::array<VkDescriptorImageInfo, batch> images;
    std::uint32_t count = 0;
    const auto flush = [&] {
        device_->vkUpdateDescriptorSets(device_->handle, std::exchange(count, 0), writes.data(), 0, nullptr);
    };
    for (const plan::ResourceUse& use : step.uses) {
        if (use.slot == plan::no_slot) {
            continue;
        }
        const plan::Slot& slot = (*programs_)[step.pipeline].slots[use.slot];
        writes[count] = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                         .dstSet = set,
                         .dstBinding = slot.binding,
                         .descriptorCount = 1,
                         .descriptorType = type_of(slot.kind)};
        if (slot.kind >= plan::SlotKind::texture) {
            images[count] = {VK_NULL_HANDLE, store_->view(use),
                             use.resource != 0 ? (*store_)[use.resource].layout_for(use.use)
                                               : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
            writes[count].pImageInfo = &images[count];
        } else {
            buffers[count] = {store_->buffer(use), use.offset, use.bytes};
            writes[count].pBufferInfo = &buffers[count];
        }
        if (++count == batch) {
            flush();
        }
    }
    if (count > 0) {
        flush();
    }
}

Result<std::span<const VkDescriptorSet>> Descriptors::write(std::span<const plan::Step> steps) {
    sets_.assign(steps.size(), VK_NULL_HANDLE);
    for (std::size_t at = 0; at < steps.size(); ++at) {
        if (steps[at].pipeline == 0) {
            continue;
        }
        std::size_t like = at - std::min(at, steps_looked_back);
        while (like < at && !bind_the_same(steps[at], steps[like])) {
            ++like;
        }
        if (like < at) {
            sets_[at] = sets_[like];
        } else {
            TARN_ASSIGN(sets_[at], take(steps[at].pipeline));
            write(sets_[at], steps[at]);
        }
    }
    return std::span<const VkDescriptorSet>(sets_);
}

} // namespace tarn::vulkan
