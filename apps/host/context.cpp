#include "host/context.hpp"

#include "core/try.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <string_view>

namespace tarn::stage {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";

Error no_driver() {
    return {
        "no Vulkan driver was found; install your GPU's driver, or mesa-vulkan-drivers to draw on the CPU"};
}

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

Result<std::uint32_t> drawing_family(VkPhysicalDevice device) {
    const std::vector<VkQueueFamilyProperties> families = families_of(device);
    constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (std::uint32_t family = 0; family < families.size(); ++family) {
        if ((families[family].queueFlags & needed) == needed) {
            return family;
        }
    }
    return Error{"it has no queue for both graphics and compute"};
}

Result<void> check_suitable(VkInstance instance, VkPhysicalDevice device) {
    TARN_TRY(device_requirements(vkGetInstanceProcAddr, instance, device));
    TARN_TRY(drawing_family(device));
    return {};
}

} // namespace

Result<std::unique_ptr<Context>> Context::create(const StageDesc& desc, Statistics statistics) {
    std::unique_ptr<Context> context(new Context);
    TARN_TRY(context->create_instance(desc.validate));
    TARN_TRY(context->choose_device(desc.device));
    TARN_TRY(context->create_device(desc.optional_features, statistics));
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
    if (messenger_ != VK_NULL_HANDLE) {
        const auto destroy =
            TARN_VULKAN_LOAD(vkGetInstanceProcAddr, host_.instance, vkDestroyDebugUtilsMessengerEXT);
        destroy(host_.instance, messenger_, nullptr);
    }
    if (host_.instance != VK_NULL_HANDLE) {
        vkDestroyInstance(host_.instance, nullptr);
    }
}

VkBool32 Context::keep_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                               VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                               const VkDebugUtilsMessengerCallbackDataEXT* data, void* context) {
    // The loader remarks on every installed driver that has no hardware.
    if (data->pMessageIdName == nullptr || std::string_view(data->pMessageIdName) != "Loader Message") {
        auto& self = *static_cast<Context*>(context);
        const std::scoped_lock lock(self.messages_mutex_);
        self.messages_.emplace_back(data->pMessage);
    }
    return VK_FALSE;
}

Result<void> Context::create_instance(bool validate) {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .pApplicationName = "tarn",
                                        .apiVersion = VK_API_VERSION_1_3};
    constexpr auto synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT checks{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                         .enabledValidationFeatureCount = 1,
                                         .pEnabledValidationFeatures = &synchronisation};
    constexpr std::array extensions{VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                    VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                              .pApplicationInfo = &application};
    if (validate) {
        info.pNext = &checks;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &validation_layer;
        info.enabledExtensionCount = extensions.size();
        info.ppEnabledExtensionNames = extensions.data();
    }
    VkInstance instance = VK_NULL_HANDLE;
    const VkResult result = vkCreateInstance(&info, nullptr, &instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT) {
        return Error{"Vulkan's validation layer is missing; install vulkan-validationlayers"};
    }
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER || result == VK_ERROR_INITIALIZATION_FAILED) {
        return no_driver();
    }
    TARN_TRY(gpu::check(result, "an instance"));
    host_.instance = instance;
    host_.get_instance_proc_addr = vkGetInstanceProcAddr;
    if (!validate) {
        return {};
    }
    host_.debug_labels = true;
    const VkDebugUtilsMessengerCreateInfoEXT messenger{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = keep_message,
        .pUserData = this};
    const auto create = TARN_VULKAN_LOAD(vkGetInstanceProcAddr, instance, vkCreateDebugUtilsMessengerEXT);
    return gpu::check(create(instance, &messenger, nullptr, &messenger_), "a debug messenger");
}

Result<void> Context::choose_device(const std::string& wanted) {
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
        const auto suitable = check_suitable(host_.instance, devices[place]);
        list += fmt::format("\n  {}: {}{}", place, name,
                            suitable ? "" : " (will not do: " + suitable.error().message + ")");
        if (suitable && matches(wanted, place, name) && preference(properties.deviceType) > best) {
            best = preference(properties.deviceType);
            host_.physical_device = devices[place];
            device_name_ = name;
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

Result<void> Context::create_device(bool optional_features, Statistics statistics) {
    TARN_ASSIGN(const std::uint32_t family, drawing_family(host_.physical_device));
    if (optional_features) {
        TARN_ASSIGN(host_.enabled, device_requirements(vkGetInstanceProcAddr, host_.instance,
                                                       host_.physical_device, {true, true, true}));
    }
    const VkBool32 atomics = host_.enabled.int64_atomics ? VK_TRUE : VK_FALSE;
    std::vector<const char*> extensions;
    void* extended_features = nullptr;
    const auto extend = [&](const char* name, auto& features) {
        extensions.push_back(name);
        features.pNext = std::exchange(extended_features, &features);
    };
    VkPhysicalDeviceConditionalRenderingFeaturesEXT conditions{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT,
        .conditionalRendering = VK_TRUE};
    if (host_.enabled.conditional_rendering) {
        extend(VK_EXT_CONDITIONAL_RENDERING_EXTENSION_NAME, conditions);
    }
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        .pipelineExecutableInfo = VK_TRUE};
    if (statistics == Statistics::captured) {
        constexpr const char* name = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
        TARN_ASSIGN(const bool offered,
                    gpu::has_extension(vkGetInstanceProcAddr, host_.instance, host_.physical_device, name));
        if (!offered) {
            return Error{fmt::format("{} says nothing of its shaders, as it lacks {}; choose another device",
                                     device_name_, name)};
        }
        extend(name, executables);
    }
    VkPhysicalDeviceVulkan13Features features13{.sType =
                                                    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                .pNext = extended_features,
                                                .synchronization2 = VK_TRUE,
                                                .dynamicRendering = VK_TRUE};
    const VkPhysicalDeviceVulkan12Features features12{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &features13,
        .shaderBufferInt64Atomics = atomics,
        .shaderFloat16 = host_.enabled.float16 ? VK_TRUE : VK_FALSE};
    const VkPhysicalDeviceFeatures features{.shaderInt64 = atomics};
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
    if (statistics == Statistics::captured) {
        device_->pipeline_flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    }
    has_half_floats_ = host_.enabled.float16;
    host_.enabled.float16 &= device_->properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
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
    TARN_TRY(take_messages()); // invalid commands could bring the driver down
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
        TARN_TRY(gpu::check(vkQueueSubmit(lanes[part].queue, 1, &info, VK_NULL_HANDLE), "a submission"));
    }
    TARN_TRY(gpu::check(vkDeviceWaitIdle(host_.device), "the wait for a frame"));
    return recorded ? take_messages() : recorded;
}

Result<void> Context::take_messages() {
    const std::scoped_lock lock(messages_mutex_);
    const std::vector<std::string> messages = std::exchange(messages_, {});
    if (messages.empty()) {
        return {};
    }
    constexpr std::size_t most_shown = 4;
    std::string text = fmt::format("Vulkan validation gave {} message(s):", messages.size());
    for (std::size_t index = 0; index < std::min(messages.size(), most_shown); ++index) {
        text += "\n  " + messages[index];
    }
    return Error{text};
}

} // namespace tarn::stage
