// A host's Vulkan device: its functions, its memory, and handles that destroy themselves.
#pragma once

#include "core/try.hpp"

#include <tarn/renderer.hpp>

#include <array>
#include <atomic>
#include <memory>
#include <utility>
#include <vector>

// clang-format off
#define TARN_VULKAN_DEVICE_FUNCTIONS(X) \
    X(vkAllocateDescriptorSets) X(vkAllocateMemory) X(vkBindBufferMemory) X(vkBindImageMemory) \
    X(vkCmdBeginRendering) X(vkCmdBindDescriptorSets) X(vkCmdBindIndexBuffer) X(vkCmdBindPipeline) \
    X(vkCmdBindVertexBuffers) X(vkCmdBlitImage) X(vkCmdClearColorImage) X(vkCmdCopyBuffer) \
    X(vkCmdCopyBufferToImage) X(vkCmdCopyImage) X(vkCmdCopyImageToBuffer) X(vkCmdDispatch) \
    X(vkCmdDispatchIndirect) X(vkCmdDraw) X(vkCmdDrawIndirect) X(vkCmdDrawIndexed) X(vkCmdDrawIndexedIndirect) \
    X(vkCmdEndRendering) X(vkCmdFillBuffer) X(vkCmdPipelineBarrier2) X(vkCmdPushConstants) \
    X(vkCmdResetQueryPool) X(vkCmdBeginQuery) X(vkCmdEndQuery) X(vkCmdCopyQueryPoolResults) X(vkCmdSetScissor) X(vkCmdSetViewport) X(vkCmdUpdateBuffer) \
    X(vkCmdWriteTimestamp2) X(vkCreateBuffer) X(vkCreateComputePipelines) X(vkCreateDescriptorPool) \
    X(vkCreateDescriptorSetLayout) X(vkCreateGraphicsPipelines) X(vkCreateImage) X(vkCreateImageView) \
    X(vkCreatePipelineLayout) X(vkCreateQueryPool) X(vkCreateSampler) X(vkCreateShaderModule) \
    X(vkDestroyBuffer) X(vkDestroyDescriptorPool) X(vkDestroyDescriptorSetLayout) X(vkDestroyImage) \
    X(vkDestroyImageView) X(vkDestroyPipeline) X(vkDestroyPipelineLayout) X(vkDestroyQueryPool) \
    X(vkDestroySampler) X(vkDestroyShaderModule) X(vkFreeMemory) X(vkGetBufferMemoryRequirements) \
    X(vkGetImageMemoryRequirements) X(vkGetQueryPoolResults) X(vkMapMemory) X(vkUpdateDescriptorSets) \
    X(vkCreateEvent) X(vkDestroyEvent) X(vkCmdSetEvent) X(vkResetEvent) X(vkGetEventStatus)
// clang-format on

#define TARN_VULKAN_LOAD(get_address, owner, name) reinterpret_cast<PFN_##name>(get_address(owner, #name))

namespace tarn::gpu {

/// What stands in for Vulkan 1.3 where the device or the instance has only 1.2.
inline constexpr std::array extensions_for_1_2{VK_KHR_DYNAMIC_RENDERING_EXTENSION_NAME,
                                               VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME};

/// An error that names `what` when a Vulkan call has failed.
Result<void> check(VkResult result, const char* what);

/// Asks `list` for a count, and then for that many items.
template <class Item, class List, class... Arguments>
Result<std::vector<Item>> enumerate(const Item& blank, const char* what, List list, Arguments... arguments) {
    std::uint32_t count = 0;
    TARN_TRY(check(list(arguments..., &count, nullptr), what));
    std::vector<Item> items(count, blank);
    TARN_TRY(check(list(arguments..., &count, items.data()), what));
    items.resize(count);
    return items;
}

Result<bool> has_extension(PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
                           VkPhysicalDevice device, std::string_view name);

/// Resources point at their Device, so it lives on the heap and outlasts them.
struct Device {
    static Result<std::unique_ptr<Device>> create(const HostDevice& host);

    [[nodiscard]] Result<DeviceMemory> allocate(const VkMemoryRequirements& needs,
                                                VkMemoryPropertyFlags flags) const;
    void release(const DeviceMemory& memory) const;

    [[nodiscard]] bool has_two_families() const { return host.graphics_family != host.compute_family; }

    HostDevice host;
    VkDevice handle = VK_NULL_HANDLE;
    VkPhysicalDeviceProperties properties{};
    VkPhysicalDeviceMemoryProperties memory_properties{};
    VkPipelineCreateFlags pipeline_flags = 0;
    mutable std::atomic<std::uint64_t> held_bytes = 0; // by its buffers and images

#define TARN_DECLARE(name) PFN_##name name = nullptr;
    TARN_VULKAN_DEVICE_FUNCTIONS(TARN_DECLARE)
#undef TARN_DECLARE
    // Null without OptionalFeatures::conditional_rendering.
    PFN_vkCmdBeginConditionalRenderingEXT vkCmdBeginConditionalRenderingEXT = nullptr;
    PFN_vkCmdEndConditionalRenderingEXT vkCmdEndConditionalRenderingEXT = nullptr;
    // Null without HostDevice::debug_labels.
    PFN_vkCmdBeginDebugUtilsLabelEXT vkCmdBeginDebugUtilsLabelEXT = nullptr;
    PFN_vkCmdEndDebugUtilsLabelEXT vkCmdEndDebugUtilsLabelEXT = nullptr;
};

/// Owns a handle that is destroyed by a vkDestroy function.
template <class Handle>
class Owned {
public:
    using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

    Owned() = default;
    Owned(VkDevice device, Handle handle, Destroy destroy, const VkAllocationCallbacks* callbacks = nullptr)
        : device_(device), handle_(handle), destroy_(destroy), callbacks_(callbacks) {}
    Owned(Owned&& other) noexcept { *this = std::move(other); }
    Owned& operator=(Owned&& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(handle_, other.handle_);
        std::swap(destroy_, other.destroy_);
        std::swap(callbacks_, other.callbacks_);
        return *this;
    }
    ~Owned() {
        if (handle_ != VK_NULL_HANDLE) {
            destroy_(device_, handle_, callbacks_);
        }
    }

    operator Handle() const { return handle_; }

private:
    VkDevice device_ = VK_NULL_HANDLE;
    Handle handle_ = VK_NULL_HANDLE;
    Destroy destroy_ = nullptr;
    const VkAllocationCallbacks* callbacks_ = nullptr;
};

/// make(device, device.vkCreateSampler, device.vkDestroySampler, info, "a sampler")
template <class Handle, class Info>
Result<Owned<Handle>> make(const Device& device,
                           VkResult(VKAPI_PTR* create)(VkDevice, const Info*, const VkAllocationCallbacks*,
                                                       Handle*),
                           typename Owned<Handle>::Destroy destroy, const Info& info, const char* what) {
    Handle handle = VK_NULL_HANDLE;
    if (auto made = check(create(device.handle, &info, device.host.allocation_callbacks, &handle), what);
        !made) {
        return made.error();
    }
    return Owned<Handle>(device.handle, handle, destroy, device.host.allocation_callbacks);
}

} // namespace tarn::gpu
