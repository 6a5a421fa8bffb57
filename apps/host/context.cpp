#include "host/context.hpp"

#include "core/try.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <string_view>

namespace tarn::host {
namespace {

// Its name is among the provisional ones, which the headers leave out.
constexpr const char* portability_subset = "VK_KHR_portability_subset";

std::string lower_case(std::string text) {
    std::ranges::transform(text, text.begin(),
                           [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
    return text;
}

int preference(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return 3;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return 2;
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU:
        return 1;
    default:
        return 0;
    }
}

bool matches(const std::string& wanted, std::size_t place, const std::string& name) {
    std::size_t number = 0;
    const char* end = wanted.data() + wanted.size();
    // Longer numbers, such as 4090, are part of a name.
    if (!wanted.empty() && wanted.size() <= 2 && std::from_chars(wanted.data(), end, number).ptr == end) {
        return number == place;
    }
    return lower_case(name).find(lower_case(wanted)) != std::string::npos;
}

std::vector<VkQueueFamilyProperties> families_of(VkPhysicalDevice device) {
    std::uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
    return families;
}

/// A family for compute alone, or else the drawing one's second queue, or else its first.
std::pair<std::uint32_t, std::uint32_t> compute_queue(VkPhysicalDevice device, std::uint32_t drawing) {
    const std::vector<VkQueueFamilyProperties> families = families_of(device);
    for (std::uint32_t family = 0; family < families.size(); ++family) {
        if ((families[family].queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)) ==
            VK_QUEUE_COMPUTE_BIT) {
            return {family, 0};
        }
    }
    return {drawing, families[drawing].queueCount > 1 ? 1 : 0};
}

Result<std::uint32_t> drawing_family(VkInstance instance, VkPhysicalDevice device,
                                     const Presentation& presentation) {
    const std::vector<VkQueueFamilyProperties> families = families_of(device);
    constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    bool draws = false;
    for (std::uint32_t family = 0; family < families.size(); ++family) {
        if ((families[family].queueFlags & needed) == needed) {
            draws = true;
            if (!presentation.presents || presentation.presents(instance, device, family)) {
                return family;
            }
        }
    }
    return Error{draws ? "it cannot draw in a window on this display"
                       : "it has no queue for both graphics and compute"};
}

Result<void> check_suitable(VkInstance instance, VkPhysicalDevice device, const Presentation& presentation) {
    TARN_TRY(device_requirements(vkGetInstanceProcAddr, instance, device));
    TARN_TRY(drawing_family(instance, device, presentation));
    return {};
}

} // namespace

Result<std::unique_ptr<Context>> Context::create(const ContextDesc& desc, Statistics statistics) {
    std::unique_ptr<Context> context(new Context);
    TARN_ASSIGN(context->instance_,
                Instance::create(desc.api_version, desc.validate, desc.presentation.instance_extensions));
    context->host_ = {.get_instance_proc_addr = vkGetInstanceProcAddr,
                      .instance = context->instance_->handle(),
                      .debug_labels = desc.validate};
    context->executes_ = desc.executes;
    TARN_TRY(context->choose_device(desc));
    TARN_TRY(context->create_device(desc, statistics));
    return context;
}

Context::~Context() {
    if (host_.device != VK_NULL_HANDLE) {
        for (const Lane& lane : lanes_) {
            vkDestroyCommandPool(host_.device, lane.pool, nullptr);
        }
        vkDestroyPipelineCache(host_.device, host_.pipeline_cache, nullptr);
        vkDestroySemaphore(host_.device, to_compute_, nullptr);
        vkDestroySemaphore(host_.device, from_compute_, nullptr);
        vkDestroyDevice(host_.device, nullptr);
    }
}

Result<void> Context::choose_device(const ContextDesc& desc) {
    const std::string& wanted = desc.device;
    std::uint32_t count = 0;
    if (vkEnumeratePhysicalDevices(host_.instance, &count, nullptr) < VK_SUCCESS || count == 0) {
        return no_driver();
    }
    std::vector<VkPhysicalDevice> devices(count);
    TARN_TRY(gpu::check(vkEnumeratePhysicalDevices(host_.instance, &count, devices.data()), "the devices"));
    std::string list;
    int best = -1;
    for (std::size_t place = 0; place < count; ++place) {
        VkPhysicalDeviceProperties properties{};
        vkGetPhysicalDeviceProperties(devices[place], &properties);
        const std::string name = properties.deviceName;
        const auto suitable = check_suitable(host_.instance, devices[place], desc.presentation);
        list += fmt::format("\n  {}: {}{}", place, name,
                            suitable ? "" : " (will not do: " + suitable.error().message + ")");
        if (suitable && matches(wanted, place, name) && preference(properties.deviceType) > best) {
            best = preference(properties.deviceType);
            host_.physical_device = devices[place];
            device_name_ = name;
            api_version_ = std::min(desc.api_version, properties.apiVersion);
        }
    }
    if (best >= 0) {
        return {};
    }
    if (wanted.empty()) {
        return Error{"no Vulkan device will do; update your GPU's driver, or install mesa-vulkan-drivers to "
                     "draw on the CPU. The devices are:" +
                     list};
    }
    return Error{.message = fmt::format(
                     "\"{}\" names no usable device; give a number or part of a name from:{}", wanted, list),
                 .field = "device"};
}

Result<void> Context::create_device(const ContextDesc& desc, Statistics statistics) {
    TARN_ASSIGN(const std::uint32_t family,
                drawing_family(host_.instance, host_.physical_device, desc.presentation));
    if (desc.optional_features) {
        TARN_ASSIGN(host_.enabled, device_requirements(vkGetInstanceProcAddr, host_.instance,
                                                       host_.physical_device, {true, true, true, true}));
    }
    const VkBool32 atomics = host_.enabled.int64_atomics ? VK_TRUE : VK_FALSE;
    std::vector<const char*> extensions;
    void* extended_features = nullptr;
    const auto extend = [&](const char* name, auto& features) {
        extensions.push_back(name);
        features.pNext = std::exchange(extended_features, &features);
    };
    const auto offers = [&](const char* name) {
        return gpu::has_extension(vkGetInstanceProcAddr, host_.instance, host_.physical_device, name);
    };
    TARN_ASSIGN(const bool partial, offers(portability_subset));
    if (partial) {
        extensions.push_back(portability_subset);
    }
    if (desc.presentation.presents) {
        extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    }
    if (api_version_ < VK_API_VERSION_1_3) {
        extensions.insert(extensions.end(), gpu::extensions_for_1_2.begin(), gpu::extensions_for_1_2.end());
    }
    VkPhysicalDeviceConditionalRenderingFeaturesEXT conditions{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT,
        .conditionalRendering = VK_TRUE};
    if (host_.enabled.conditional_rendering) {
        extend(VK_EXT_CONDITIONAL_RENDERING_EXTENSION_NAME, conditions);
    }
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        .pipelineExecutableInfo = VK_TRUE};
    bool captures = false; // a device that cannot leaves `pipeline_flags` at 0
    if (statistics == Statistics::captured) {
        TARN_ASSIGN(captures, offers(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME));
    }
    if (captures) {
        extend(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME, executables);
    }
    VkPhysicalDeviceSynchronization2Features barriers{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES, extended_features, VK_TRUE};
    VkPhysicalDeviceDynamicRenderingFeatures rendering{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES, &barriers, VK_TRUE};
    const VkPhysicalDeviceVulkan12Features features12{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &rendering,
        .shaderBufferInt64Atomics = atomics,
        .shaderFloat16 = host_.enabled.float16 ? VK_TRUE : VK_FALSE};
    const VkPhysicalDeviceFeatures features{.shaderClipDistance = VK_TRUE, .shaderInt64 = atomics};
    const auto [compute_family, compute_index] = compute_queue(host_.physical_device, family);
    host_.graphics_family = family;
    host_.compute_family = compute_family;
    constexpr std::array priorities{1.0F, 1.0F};
    const std::array<VkDeviceQueueCreateInfo, 2> queues{
        {{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1 + compute_index,
          priorities.data()},
         {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, compute_family, 1, priorities.data()}}};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features12,
                                  .queueCreateInfoCount = compute_family == family ? 1U : 2U,
                                  .pQueueCreateInfos = queues.data(),
                                  .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data(),
                                  .pEnabledFeatures = &features};
    VkDevice device = VK_NULL_HANDLE;
    TARN_TRY(gpu::check(vkCreateDevice(host_.physical_device, &info, nullptr, &device), "a device"));
    host_.device = device;
    const VkPipelineCacheCreateInfo empty{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    TARN_TRY(gpu::check(vkCreatePipelineCache(device, &empty, nullptr, &host_.pipeline_cache),
                        "a pipeline cache"));
    TARN_ASSIGN(device_, gpu::Device::create(host_));
    if (captures) {
        device_->pipeline_flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                                  VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;
    }
    has_half_floats_ = host_.enabled.float16;
    host_.enabled.float16 &= !on_cpu();
    return create_lanes(compute_index);
}

Result<void> Context::create_lanes(std::uint32_t compute_index) {
    for (Lane& lane : lanes_) {
        const bool computes = &lane == &lanes_[compute];
        const std::uint32_t family = computes ? host_.compute_family : host_.graphics_family;
        vkGetDeviceQueue(host_.device, family, computes ? compute_index : 0, &lane.queue);
        const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, family};
        TARN_TRY(gpu::check(vkCreateCommandPool(host_.device, &pool, nullptr, &lane.pool), "a command pool"));
        const VkCommandBufferAllocateInfo buffer{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                                 lane.pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
        TARN_TRY(
            gpu::check(vkAllocateCommandBuffers(host_.device, &buffer, &lane.commands), "a command buffer"));
    }
    const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    TARN_TRY(gpu::check(vkCreateSemaphore(host_.device, &info, nullptr, &to_compute_), "a semaphore"));
    return gpu::check(vkCreateSemaphore(host_.device, &info, nullptr, &from_compute_), "a semaphore");
}

Result<void> Context::submit(const std::function<Result<void>(VkCommandBuffer)>& record) {
    return run(1, [&] { return record(lanes_[before].commands); });
}

Result<void>
Context::submit_split(const std::function<Result<void>(const SplitCommands&, VkCommandBuffer)>& record) {
    return run(part_count, [&] {
        return record({lanes_[before].commands, lanes_[compute].commands, lanes_[after].commands},
                      lanes_[meanwhile].commands);
    });
}

Result<void> Context::run(std::size_t parts, const std::function<Result<void>()>& record) {
    const std::span<const Lane> lanes = std::span(lanes_).first(parts);
    for (const Lane& lane : lanes) {
        TARN_TRY(gpu::check(vkResetCommandPool(host_.device, lane.pool, 0), "the reset of a command pool"));
        const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                             .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
        TARN_TRY(gpu::check(vkBeginCommandBuffer(lane.commands, &begin), "the start of a command buffer"));
    }
    // What was recorded before a failure still runs, as its uploads and layouts are taken as done.
    const Result<void> recorded = record();
    for (const Lane& lane : lanes) {
        TARN_TRY(gpu::check(vkEndCommandBuffer(lane.commands), "the end of a command buffer"));
    }
    constexpr VkPipelineStageFlags everything = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    for (std::size_t part = 0; part < parts; ++part) {
        const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                .waitSemaphoreCount = part == compute || part == after ? 1U : 0U,
                                .pWaitSemaphores = part == compute ? &to_compute_ : &from_compute_,
                                .pWaitDstStageMask = &everything,
                                .commandBufferCount = 1,
                                .pCommandBuffers = &lanes[part].commands,
                                .signalSemaphoreCount = parts > 1 && part <= compute ? 1U : 0U,
                                .pSignalSemaphores = part == before ? &to_compute_ : &from_compute_};
        TARN_TRY(enqueue(lanes[part].queue, info));
    }
    TARN_TRY(gpu::check(vkDeviceWaitIdle(host_.device), "the wait for a frame"));
    return recorded ? instance_->take_messages() : recorded;
}

Result<void> Context::enqueue(VkQueue queue, VkSubmitInfo info, VkFence fence) {
    TARN_TRY(instance_->take_messages());
    info.commandBufferCount = executes_ ? info.commandBufferCount : 0;
    return gpu::check(vkQueueSubmit(queue, 1, &info, fence), "a submission");
}

} // namespace tarn::host
