// A Vulkan device that draws nothing. It counts what is made, fails on request, and keeps the barriers.
#pragma once

#include <tarn/renderer.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <set>
#include <string_view>
#include <vector>

namespace tarn::test::null {

struct Barrier {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    const void* resource = nullptr;
    VkPipelineStageFlags2 stages = 0; // on both sides
    std::uint32_t from_family = 0;
    std::uint32_t to_family = 0;
    VkImageLayout old_layout = VK_IMAGE_LAYOUT_UNDEFINED;
    VkImageLayout new_layout = VK_IMAGE_LAYOUT_UNDEFINED;
};

struct Ledger {
    long made = 0;  // calls that could have failed
    long reads = 0; // of timestamps, among those
    long fail_at = -1;
    VkResult failure = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    long alive = 0;
    long without_callbacks = 0;
    bool has_int64 = true;
    std::uint32_t storage_buffers = 8; // in one shader
    bool keeps_commands = false;
    std::vector<Barrier> barriers{};
    std::map<VkCommandBuffer, int> draws{}, dispatches{};
    std::map<VkDescriptorSet, std::vector<const void*>>
        exclusive_in_set{}; // buffers and images of one family
    std::map<const void*, std::set<VkCommandBuffer>> bound_in{};
    std::vector<VkEvent> events{}; // in the order that frames set them
    std::size_t finished_frames = ~std::size_t{0};
};

inline Ledger ledger;

inline VkResult attempt() {
    return ledger.made++ == ledger.fail_at ? ledger.failure : VK_SUCCESS;
}

/// What a handle points to.
struct Thing {
    VkDeviceSize size = 0;
    const void* exclusive = nullptr; // the buffer or image that it stands for, if one family owns that
};

template <class Handle>
VkResult hand_out(const VkAllocationCallbacks* callbacks, Handle* handle, VkDeviceSize size = 256,
                  std::size_t room = 0) {
    const VkResult result = attempt();
    if (result == VK_SUCCESS) {
        auto* block = static_cast<Thing*>(std::calloc(1, sizeof(Thing) + room));
        block->size = size;
        *handle = reinterpret_cast<Handle>(block);
        ++ledger.alive;
        ledger.without_callbacks += callbacks == nullptr ? 1 : 0;
    }
    return result;
}

inline VkResult hand_out_resource(const VkAllocationCallbacks* callbacks, void** out, VkDeviceSize size,
                                  VkSharingMode sharing) {
    const VkResult result = hand_out(callbacks, out, size);
    if (result == VK_SUCCESS && sharing == VK_SHARING_MODE_EXCLUSIVE) {
        static_cast<Thing*>(*out)->exclusive = *out;
    }
    return result;
}

/// A different handle for each number. The host's images are these.
template <class Handle>
Handle handle(std::size_t number = 0) {
    static std::array<Thing, 1024> things{};
    return reinterpret_cast<Handle>(&things.at(number));
}

template <class Function>
PFN_vkVoidFunction erased(Function function) {
    return reinterpret_cast<PFN_vkVoidFunction>(+function);
}

inline void keep_barriers(VkCommandBuffer commands, const VkDependencyInfo* info) {
    if (!ledger.keeps_commands) {
        return;
    }
    for (const auto& one : std::span(info->pMemoryBarriers, info->memoryBarrierCount)) {
        ledger.barriers.push_back({commands, nullptr, one.srcStageMask | one.dstStageMask});
    }
    for (const auto& one : std::span(info->pBufferMemoryBarriers, info->bufferMemoryBarrierCount)) {
        ledger.barriers.push_back({commands, one.buffer, one.srcStageMask | one.dstStageMask,
                                   one.srcQueueFamilyIndex, one.dstQueueFamilyIndex});
    }
    for (const auto& one : std::span(info->pImageMemoryBarriers, info->imageMemoryBarrierCount)) {
        ledger.barriers.push_back({commands, one.image, one.srcStageMask | one.dstStageMask,
                                   one.srcQueueFamilyIndex, one.dstQueueFamilyIndex, one.oldLayout,
                                   one.newLayout});
    }
}

inline PFN_vkVoidFunction describing(std::string_view name) {
    if (name == "vkGetPhysicalDeviceProperties") {
        return erased([](void*, VkPhysicalDeviceProperties* out) {
            *out = {.apiVersion = VK_API_VERSION_1_3,
                    .limits = {.maxImageDimension2D = 4096,
                               .maxStorageBufferRange = 1U << 27,
                               .maxPerStageDescriptorUniformBuffers = 12,
                               .maxPerStageDescriptorStorageBuffers = ledger.storage_buffers,
                               .maxPerStageDescriptorSampledImages = 16,
                               .maxPerStageDescriptorStorageImages = 4,
                               .timestampComputeAndGraphics = VK_TRUE,
                               .timestampPeriod = 1e6F}};
        });
    }
    if (name == "vkGetPhysicalDeviceProperties2") {
        return erased([](void*, VkPhysicalDeviceProperties2*) {}); // it has no subgroup operations
    }
    if (name == "vkGetPhysicalDeviceMemoryProperties") {
        return erased([](void*, VkPhysicalDeviceMemoryProperties* out) {
            *out = {2, {{~VkFlags{VK_MEMORY_PROPERTY_HOST_CACHED_BIT}, 0}, {~0U, 0}}};
        });
    }
    if (name == "vkGetPhysicalDeviceFormatProperties") {
        return erased([](void*, VkFormat format, VkFormatProperties* out) {
            *out = {0, format == VK_FORMAT_R8G8B8_UINT ? 0 : ~0U, 0};
        });
    }
    return erased([](void*, VkPhysicalDeviceFeatures2* out) {
        out->features.shaderInt64 = ledger.has_int64 ? VK_TRUE : VK_FALSE;
        static_cast<VkPhysicalDeviceVulkan12Features*>(out->pNext)->shaderBufferInt64Atomics = VK_TRUE;
    });
}

inline PFN_vkVoidFunction making(std::string_view name) {
    using Callbacks = const VkAllocationCallbacks*;
    if (name == "vkAllocateMemory") {
        return erased([](void*, const VkMemoryAllocateInfo* info, Callbacks callbacks, void** out) {
            return hand_out(callbacks, out, 0, info->allocationSize);
        });
    }
    if (name == "vkCreateBuffer") {
        return erased([](void*, const VkBufferCreateInfo* info, Callbacks callbacks, void** out) {
            return hand_out_resource(callbacks, out, info->size, info->sharingMode);
        });
    }
    if (name == "vkCreateImage") {
        return erased([](void*, const VkImageCreateInfo* info, Callbacks callbacks, void** out) {
            return hand_out_resource(callbacks, out, 256, info->sharingMode);
        });
    }
    if (name == "vkCreateImageView") {
        return erased([](void*, const VkImageViewCreateInfo* info, Callbacks callbacks, Thing** out) {
            const VkResult result = hand_out(callbacks, out);
            if (result == VK_SUCCESS) {
                (*out)->exclusive = reinterpret_cast<const Thing*>(info->image)->exclusive;
            }
            return result;
        });
    }
    if (name.ends_with("Pipelines")) {
        return erased([](void*, void*, std::uint32_t, void*, Callbacks callbacks, void** out) {
            return hand_out(callbacks, out);
        });
    }
    return erased([](void*, void*, Callbacks callbacks, void** out) { return hand_out(callbacks, out); });
}

/// Descriptors and timers.
inline PFN_vkVoidFunction watching(std::string_view name) {
    if (name == "vkAllocateDescriptorSets") {
        return erased([](void*, void*, VkDescriptorSet* out) {
            *out = handle<VkDescriptorSet>(ledger.made % 1024);
            return attempt();
        });
    }
    if (name == "vkUpdateDescriptorSets") {
        return erased([](void*, std::uint32_t count, const VkWriteDescriptorSet* writes) {
            for (const VkWriteDescriptorSet& write : std::span(writes, ledger.keeps_commands ? count : 0)) {
                const void* thing = write.pImageInfo != nullptr
                                        ? static_cast<void*>(write.pImageInfo->imageView)
                                        : write.pBufferInfo->buffer;
                ledger.exclusive_in_set[write.dstSet].push_back(static_cast<const Thing*>(thing)->exclusive);
            }
        });
    }
    if (name == "vkCmdBindDescriptorSets") {
        return erased([](VkCommandBuffer commands, VkPipelineBindPoint, void*, std::uint32_t, std::uint32_t,
                         const VkDescriptorSet* sets) {
            if (ledger.keeps_commands) {
                for (const void* resource : ledger.exclusive_in_set[sets[0]]) {
                    ledger.bound_in[resource].insert(commands);
                }
            }
        });
    }
    if (name == "vkCmdSetEvent") {
        return erased([](void*, VkEvent event) {
            if (ledger.keeps_commands) {
                ledger.events.push_back(event);
            }
        });
    }
    if (name == "vkGetEventStatus") {
        return erased([](void*, VkEvent event) {
            const auto finished =
                static_cast<std::ptrdiff_t>(std::min(ledger.finished_frames, ledger.events.size()));
            return std::count(ledger.events.begin() + finished, ledger.events.end(), event) > 0
                       ? VK_EVENT_RESET
                       : VK_EVENT_SET;
        });
    }
    if (name == "vkGetQueryPoolResults") { // each pass takes as many ticks as the frame that last finished in
                                           // that slot has for a number
        return erased(
            [](void*, void*, std::uint32_t first, std::uint32_t count, std::size_t, std::uint64_t* ticks) {
                ++ledger.reads;
                const std::size_t finished = std::min(ledger.finished_frames, ledger.events.size());
                for (std::uint32_t at = 0; at < count; ++at) {
                    ticks[at] = at * (finished - (finished + first / count) % 2);
                }
                return attempt();
            });
    }
    return nullptr;
}

/// Functions that ignore their last arguments leave them out, which every C calling convention of 64 bits
/// allows.
inline PFN_vkVoidFunction address_of(void* /*owner*/, const char* text) {
    const std::string_view name = text;
    if (name == "vkGetDeviceProcAddr") {
        return erased(address_of);
    }
    if (name.starts_with("vkGetPhysicalDevice")) {
        return describing(name);
    }
    if (name.starts_with("vkCreate") || name == "vkAllocateMemory") {
        return making(name);
    }
    if (name.starts_with("vkDestroy") || name == "vkFreeMemory") {
        return erased([](void*, void* handle) {
            --ledger.alive;
            std::free(handle);
        });
    }
    if (name.ends_with("MemoryRequirements")) {
        return erased(
            [](void*, const VkDeviceSize* handle, VkMemoryRequirements* out) { *out = {*handle, 1, 0b11}; });
    }
    if (name == "vkMapMemory") {
        return erased([](void*, Thing* memory, VkDeviceSize, VkDeviceSize, VkFlags, void** out) {
            *out = memory + 1;
            return attempt();
        });
    }
    if (name == "vkCmdPipelineBarrier2") {
        return erased(keep_barriers);
    }
    if (name == "vkCmdBeginRendering") {
        return erased(
            [](VkCommandBuffer commands) { return ledger.keeps_commands ? ++ledger.draws[commands] : 0; });
    }
    if (name.starts_with("vkCmdDispatch")) {
        return erased([](VkCommandBuffer commands) {
            return ledger.keeps_commands ? ++ledger.dispatches[commands] : 0;
        });
    }
    if (const PFN_vkVoidFunction found = watching(name)) {
        return found;
    }
    if (name.starts_with("vkBind")) {
        return erased(attempt);
    }
    return erased([] { return VK_SUCCESS; });
}

inline HostDevice host() {
    static const VkAllocationCallbacks callbacks{};
    return {.get_instance_proc_addr = reinterpret_cast<PFN_vkGetInstanceProcAddr>(erased(address_of)),
            .instance = handle<VkInstance>(),
            .physical_device = handle<VkPhysicalDevice>(),
            .device = handle<VkDevice>(),
            .enabled = {.int64_atomics = true},
            .allocation_callbacks = &callbacks};
}

} // namespace tarn::test::null
