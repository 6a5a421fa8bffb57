#include "executors/vulkan/gpu/device.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tarn::gpu {
namespace {

/// The extension that Vulkan 1.3 took a function from, or null for one that 1.2 has.
const char* extension_with(std::string_view function) {
    if (function == "vkCmdBeginRendering" || function == "vkCmdEndRendering") {
        return VK_KHR_DYNAMIC_RENDERING_EXTENSION_NAME;
    }
    if (function == "vkCmdPipelineBarrier2" || function == "vkCmdWriteTimestamp2") {
        return VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME;
    }
    return nullptr;
}

/// An enabled extension's name comes first: under an instance of 1.2 a driver may hand out functions of 1.3,
/// which must not be called.
Result<PFN_vkVoidFunction> load(const Device& device, PFN_vkGetDeviceProcAddr from_device, const char* name) {
    const char* extension = extension_with(name);
    if (extension == nullptr) {
        if (const PFN_vkVoidFunction function = from_device(device.handle, name)) {
            return function;
        }
        return Error{
            fmt::format("the device lacks {}; create the instance with apiVersion 1.2 or later", name)};
    }
    const HostDevice& host = device.host;
    TARN_ASSIGN(const bool offered,
                has_extension(host.get_instance_proc_addr, host.instance, host.physical_device, extension));
    PFN_vkVoidFunction function =
        offered ? from_device(device.handle, fmt::format("{}KHR", name).c_str()) : nullptr;
    const bool in_core = device.properties.apiVersion >= VK_API_VERSION_1_3;
    if (function == nullptr && in_core) {
        function = from_device(device.handle, name);
    }
    if (function == nullptr) {
        return Error{fmt::format("the device lacks {}; make it with {}{}", name, extension,
                                 in_core ? ", or create the instance with apiVersion 1.3 or later" : "")};
    }
    return function;
}

} // namespace

Result<void> check(VkResult result, const char* what) {
    if (result >= VK_SUCCESS) {
        return {};
    }
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY) {
        return Error{fmt::format("Vulkan has no memory left for {}; try a smaller picture", what)};
    }
    if (result == VK_ERROR_DEVICE_LOST) {
        return Error{
            fmt::format("the Vulkan device was lost, as found at {}; make a new device and renderer", what)};
    }
    return Error{fmt::format("Vulkan failed at {} (VkResult {})", what, static_cast<int>(result))};
}

Result<bool> has_extension(PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
                           VkPhysicalDevice device, std::string_view name) {
    const auto list =
        TARN_VULKAN_LOAD(get_instance_proc_addr, instance, vkEnumerateDeviceExtensionProperties);
    TARN_ASSIGN(const auto extensions,
                enumerate(VkExtensionProperties{}, "the extensions", list, device, nullptr));
    return std::ranges::any_of(extensions,
                               [&](const VkExtensionProperties& one) { return name == one.extensionName; });
}

Result<std::unique_ptr<Device>> Device::create(const HostDevice& host) {
    if (host.get_instance_proc_addr == nullptr || host.instance == VK_NULL_HANDLE ||
        host.physical_device == VK_NULL_HANDLE || host.device == VK_NULL_HANDLE) {
        return Error{"HostDevice needs get_instance_proc_addr, instance, physical_device and device"};
    }
    if (static_cast<bool>(host.allocator.allocate) != static_cast<bool>(host.allocator.release)) {
        return Error{"DeviceAllocator needs both allocate and release, or neither"};
    }
    if ((host.graphics_family == VK_QUEUE_FAMILY_IGNORED) !=
        (host.compute_family == VK_QUEUE_FAMILY_IGNORED)) {
        return Error{"HostDevice needs both graphics_family and compute_family, or neither"};
    }
    auto device = std::make_unique<Device>();
    device->host = host;
    device->handle = host.device;
    const auto from_instance = host.get_instance_proc_addr;
    TARN_VULKAN_LOAD(from_instance, host.instance, vkGetPhysicalDeviceProperties)
    (host.physical_device, &device->properties);
    TARN_VULKAN_LOAD(from_instance, host.instance, vkGetPhysicalDeviceMemoryProperties)
    (host.physical_device, &device->memory_properties);
    const auto from_device = TARN_VULKAN_LOAD(from_instance, host.instance, vkGetDeviceProcAddr);
#define TARN_LOAD(name)                                                                                      \
    {                                                                                                        \
        TARN_ASSIGN(const PFN_vkVoidFunction function, load(*device, from_device, #name));                   \
        device->name = reinterpret_cast<PFN_##name>(function);                                               \
    }
    TARN_VULKAN_DEVICE_FUNCTIONS(TARN_LOAD)
    if (host.enabled.conditional_rendering) {
        device->vkCmdBeginConditionalRenderingEXT =
            TARN_VULKAN_LOAD(from_device, host.device, vkCmdBeginConditionalRenderingEXT);
        device->vkCmdEndConditionalRenderingEXT =
            TARN_VULKAN_LOAD(from_device, host.device, vkCmdEndConditionalRenderingEXT);
        if (device->vkCmdBeginConditionalRenderingEXT == nullptr) {
            return Error{"is set, and the device was made without VK_EXT_conditional_rendering", "", 0,
                         "enabled.conditional_rendering"};
        }
    }
#undef TARN_LOAD
    if (host.debug_labels) {
        device->vkCmdBeginDebugUtilsLabelEXT =
            TARN_VULKAN_LOAD(from_instance, host.instance, vkCmdBeginDebugUtilsLabelEXT);
        device->vkCmdEndDebugUtilsLabelEXT =
            TARN_VULKAN_LOAD(from_instance, host.instance, vkCmdEndDebugUtilsLabelEXT);
        if (device->vkCmdBeginDebugUtilsLabelEXT == nullptr) {
            return Error{"is set, and the instance was made without VK_EXT_debug_utils", "", 0,
                         "debug_labels"};
        }
    }
    return device;
}

Result<DeviceMemory> Device::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) const {
    if (host.allocator.allocate) {
        const DeviceMemory memory = host.allocator.allocate(needs, flags);
        if (memory.memory == VK_NULL_HANDLE) {
            return Error{fmt::format("the host's allocator refused {} bytes", needs.size)};
        }
        return memory;
    }
    for (std::uint32_t type = 0; type < memory_properties.memoryTypeCount; ++type) {
        if ((needs.memoryTypeBits >> type & 1U) == 0 ||
            (memory_properties.memoryTypes[type].propertyFlags & flags) != flags) {
            continue;
        }
        const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type};
        DeviceMemory memory;
        TARN_TRY(check(vkAllocateMemory(handle, &info, host.allocation_callbacks, &memory.memory),
                       "an allocation"));
        if ((flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0) {
            const VkResult mapped = vkMapMemory(handle, memory.memory, 0, VK_WHOLE_SIZE, 0, &memory.mapped);
            if (mapped < VK_SUCCESS) {
                release(memory);
                return check(mapped, "a mapping").error();
            }
        }
        return memory;
    }
    return Error{"the device has no suitable type of memory"};
}

void Device::release(const DeviceMemory& memory) const {
    if (host.allocator.release) {
        host.allocator.release(memory);
    } else {
        vkFreeMemory(handle, memory.memory, host.allocation_callbacks);
    }
}

} // namespace tarn::gpu
