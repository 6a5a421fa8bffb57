// What Tarn needs of a device, and what else it can use.
#include "core/try.hpp"
#include "executors/vulkan/gpu/device.hpp"

#include <fmt/core.h>

namespace tarn {

Result<OptionalFeatures> device_requirements(PFN_vkGetInstanceProcAddr get_instance_proc_addr,
                                             VkInstance instance, VkPhysicalDevice physical_device,
                                             const OptionalFeatures& known) {
    VkPhysicalDeviceProperties properties{};
    TARN_VULKAN_LOAD(get_instance_proc_addr, instance, vkGetPhysicalDeviceProperties)(physical_device,
                                                                                      &properties);
    if (properties.apiVersion < VK_API_VERSION_1_2) {
        return Error{fmt::format("{} has Vulkan {}.{}, and Tarn needs 1.2; update its driver",
                                 properties.deviceName, VK_API_VERSION_MAJOR(properties.apiVersion),
                                 VK_API_VERSION_MINOR(properties.apiVersion))};
    }
    for (const char* extension : gpu::extensions_for_1_2) {
        TARN_ASSIGN(const bool offered,
                    gpu::has_extension(get_instance_proc_addr, instance, physical_device, extension));
        if (!offered && properties.apiVersion < VK_API_VERSION_1_3) {
            return Error{fmt::format("{} has Vulkan 1.2 without {}, which Tarn needs; update its driver",
                                     properties.deviceName, extension)};
        }
    }
    const auto get_features =
        TARN_VULKAN_LOAD(get_instance_proc_addr, instance, vkGetPhysicalDeviceFeatures2);
    if (get_features == nullptr) {
        return Error{"create the instance with apiVersion 1.2 or later"};
    }
    TARN_ASSIGN(const bool extended, gpu::has_extension(get_instance_proc_addr, instance, physical_device,
                                                        VK_EXT_CONDITIONAL_RENDERING_EXTENSION_NAME));
    VkPhysicalDeviceConditionalRenderingFeaturesEXT conditions{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT};
    VkPhysicalDeviceVulkan12Features newer{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                           .pNext = extended ? &conditions : nullptr};
    VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                       .pNext = &newer};
    get_features(physical_device, &features);
    VkPhysicalDeviceSubgroupProperties subgroups{.sType =
                                                     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 chain{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                      .pNext = &subgroups};
    TARN_VULKAN_LOAD(get_instance_proc_addr, instance, vkGetPhysicalDeviceProperties2)(physical_device,
                                                                                       &chain);
    // Vulkan 1.1 promises compute shaders whatever operations a device has.
    const bool ballots = (subgroups.supportedOperations & VK_SUBGROUP_FEATURE_BALLOT_BIT) != 0;
    return OptionalFeatures{known.int64_atomics && features.features.shaderInt64 == VK_TRUE &&
                                newer.shaderBufferInt64Atomics == VK_TRUE,
                            known.conditional_rendering && conditions.conditionalRendering == VK_TRUE,
                            known.float16 && newer.shaderFloat16 == VK_TRUE,
                            known.subgroup_ballot && ballots};
}

} // namespace tarn
