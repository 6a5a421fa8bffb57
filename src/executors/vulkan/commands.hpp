// The commands of each kind of step, once its barriers are in place.
#pragma once

#include "executors/vulkan/programs.hpp"
#include "executors/vulkan/store.hpp"

namespace tarn::vulkan {

/// What an upload takes of a staging buffer.
VkDeviceSize staged_bytes(const plan::Step& upload);

/// Records into one command buffer. It remembers what is bound there.
struct Commands {
    const gpu::Device& device;
    const Store& store;
    const Programs& programs;
    VkCommandBuffer commands;
    VkDescriptorSet host_bindings = VK_NULL_HANDLE;
    const gpu::Buffer* staging = nullptr; // without it, uploads go through the command buffer
    VkDeviceSize staged = 0;
    plan::PipelineId bound_pipeline = 0;
    VkDescriptorSet bound_set = VK_NULL_HANDLE;

    void begin_rendering(const plan::Step& step) const;
    void record(const plan::Step& step, VkDescriptorSet set);

    void upload(const plan::Step& step);
    void clear(const plan::Step& step) const;
    void copy(const plan::Step& step) const;
    void bind(const plan::Step& step, VkDescriptorSet set);
    void dispatch(const plan::Step& step) const;
    void draw(const plan::Step& step) const;
};

} // namespace tarn::vulkan
