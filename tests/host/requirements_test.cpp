// What the renderer says of devices that have less than Vulkan 1.3.
#include "executors/vulkan/gpu/device.hpp"
#include "render/null_device.hpp"
#include "support/support.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

namespace tarn::test {
namespace {

using testing::HasSubstr;

const std::string rendering = "VK_KHR_dynamic_rendering";
const std::string barriers = "VK_KHR_synchronization2";

/// The null device, at another version.
struct Driver {
    std::uint32_t version = VK_API_VERSION_1_2;
    std::set<std::string> offered{}, enabled{};
    bool gives_core_names = false;
} driver;

void by_core_name() {}

PFN_vkVoidFunction address_of(VkInstance owner, const char* text) {
    const std::string name = text;
    if (name == "vkGetDeviceProcAddr") {
        return null::erased(address_of);
    }
    if (name == "vkGetPhysicalDeviceProperties") {
        return null::erased([](VkPhysicalDevice device, VkPhysicalDeviceProperties* out) {
            const HostDevice plain = null::host();
            TARN_VULKAN_LOAD(plain.get_instance_proc_addr, plain.instance, vkGetPhysicalDeviceProperties)
            (device, out);
            out->apiVersion = driver.version;
        });
    }
    if (name == "vkEnumerateDeviceExtensionProperties") {
        return null::erased([](void*, const char*, std::uint32_t* count, VkExtensionProperties* out) {
            *count = static_cast<std::uint32_t>(driver.offered.size());
            for (const std::string& extension : driver.offered) {
                if (out != nullptr) {
                    std::ranges::copy(extension, (out++)->extensionName);
                }
            }
            return VK_SUCCESS;
        });
    }
    for (const auto& [function, extension] : {std::pair{"vkCmdBeginRendering", rendering},
                                              {"vkCmdEndRendering", rendering},
                                              {"vkCmdPipelineBarrier2", barriers},
                                              {"vkCmdWriteTimestamp2", barriers}}) {
        if (name == function) {
            return driver.gives_core_names ? by_core_name : nullptr;
        }
        if (name.starts_with(function)) {
            return driver.enabled.contains(extension) ? null::host().get_instance_proc_addr(owner, function)
                                                      : nullptr;
        }
    }
    return null::host().get_instance_proc_addr(owner, text);
}

HostDevice host_with(Driver chosen) {
    driver = std::move(chosen);
    HostDevice host = null::host();
    host.get_instance_proc_addr = address_of;
    return host;
}

Result<OptionalFeatures> requirements_of(Driver chosen) {
    const HostDevice host = host_with(std::move(chosen));
    return device_requirements(host.get_instance_proc_addr, host.instance, host.physical_device);
}

TEST(Requirements, AreVulkan13Or12WithTwoExtensions) {
    must(requirements_of({VK_API_VERSION_1_3}));
    must(requirements_of({.offered = {rendering, barriers}}));
    EXPECT_THAT(error_text(requirements_of({.offered = {rendering}})), HasSubstr(barriers));
    EXPECT_THAT(error_text(requirements_of({.offered = {barriers}})), HasSubstr(rendering));
    EXPECT_THAT(error_text(requirements_of({VK_API_VERSION_1_1, {rendering, barriers}})),
                HasSubstr("has Vulkan 1.1, and Tarn needs 1.2"));
}

TEST(Requirements, AnExtensionThatWasNotEnabledIsNamed) {
    // The second is a newer device under an instance of 1.2.
    for (const std::uint32_t version : {VK_API_VERSION_1_2, VK_API_VERSION_1_3}) {
        const auto made_with = [&](std::set<std::string> enabled) {
            return Renderer::create({host_with({version, {rendering, barriers}, std::move(enabled)})});
        };
        must(made_with({rendering, barriers}));
        EXPECT_THAT(error_text(made_with({rendering})), HasSubstr(barriers));
        EXPECT_THAT(error_text(made_with({barriers})), HasSubstr(rendering));
    }
}

TEST(Requirements, FunctionsOf13AreLeftAloneWhereTheyMayNotBeCalled) {
    const std::set both{rendering, barriers};
    const auto device = must(gpu::Device::create(host_with({VK_API_VERSION_1_3, both, both, true})));
    EXPECT_NE(reinterpret_cast<PFN_vkVoidFunction>(device->vkCmdBeginRendering), by_core_name);
    EXPECT_NE(reinterpret_cast<PFN_vkVoidFunction>(device->vkCmdPipelineBarrier2), by_core_name);
    EXPECT_THAT(error_text(gpu::Device::create(host_with({VK_API_VERSION_1_2, both, {}, true}))),
                HasSubstr(rendering));
}

} // namespace
} // namespace tarn::test
