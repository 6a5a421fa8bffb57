#include "host/instance.hpp"

#include "core/try.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>

namespace tarn::host {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";

// VK_EXT_layer_settings, which the headers of Debian 12 are too old for.
constexpr const char* layer_settings_extension = "VK_EXT_layer_settings";
constexpr std::uint32_t layer_settings_structure = 1000496000;

struct LayerSwitch {
    const char* layer = validation_layer;
    const char* name = nullptr;
    std::uint32_t type = 0; // VkBool32
    std::uint32_t count = 1;
    const VkBool32* value = nullptr;
};

struct LayerSettings {
    std::uint32_t structure = layer_settings_structure;
    const void* next = nullptr;
    std::uint32_t count = 0;
    const LayerSwitch* settings = nullptr;
};

/// Of the loader and the drivers, or else of `layer`.
bool is_offered(std::string_view extension, const char* layer = nullptr) {
    const auto offered = gpu::enumerate(VkExtensionProperties{}, "the instance's extensions",
                                        vkEnumerateInstanceExtensionProperties, layer);
    return offered && std::ranges::any_of(*offered, [&](const VkExtensionProperties& one) {
               return extension == one.extensionName;
           });
}

} // namespace

Error no_driver() {
    return {
        "no Vulkan driver was found; install your GPU's driver, or mesa-vulkan-drivers to draw on the CPU"};
}

Result<std::unique_ptr<Instance>> Instance::create(std::uint32_t api_version, bool validate,
                                                   std::span<const char* const> extensions) {
    const VkApplicationInfo application{
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "tarn", .apiVersion = api_version};
    VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                              .pApplicationInfo = &application};
    std::vector<const char*> enabled(extensions.begin(), extensions.end());
    // Without this, the loader hides MoltenVK.
    if (is_offered(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
        enabled.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
        info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    }

    // A layer that takes settings passes over what shaders read and write, unless it is told not to.
    constexpr VkBool32 on = VK_TRUE;
    const std::array<LayerSwitch, 2> switches{{{.name = "validate_sync", .value = &on},
                                               {.name = "syncval_shader_accesses_heuristic", .value = &on}}};
    const LayerSettings settings{.count = switches.size(), .settings = switches.data()};
    constexpr auto synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                           .enabledValidationFeatureCount = 1,
                                           .pEnabledValidationFeatures = &synchronisation};
    if (validate) {
        const bool takes_settings = is_offered(layer_settings_extension, validation_layer);
        info.pNext = takes_settings ? static_cast<const void*>(&settings) : &features;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &validation_layer;
        enabled.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
        // An older loader refuses the settings' extension, and the layer reads them without it.
        if (!takes_settings) {
            enabled.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
        }
    }
    info.enabledExtensionCount = static_cast<std::uint32_t>(enabled.size());
    info.ppEnabledExtensionNames = enabled.data();

    VkInstance handle = VK_NULL_HANDLE;
    const VkResult result = vkCreateInstance(&info, nullptr, &handle);
    if (result == VK_ERROR_LAYER_NOT_PRESENT) {
        return Error{"Vulkan's validation layer is missing; install vulkan-validationlayers"};
    }
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER || result == VK_ERROR_INITIALIZATION_FAILED) {
        return no_driver();
    }
    TARN_TRY(gpu::check(result, "an instance"));
    std::unique_ptr<Instance> instance(new Instance);
    instance->handle_ = handle;
    if (validate) {
        TARN_TRY(instance->listen());
    }
    return instance;
}

Instance::~Instance() {
    if (messenger_ != VK_NULL_HANDLE) {
        const auto destroy =
            TARN_VULKAN_LOAD(vkGetInstanceProcAddr, handle_, vkDestroyDebugUtilsMessengerEXT);
        destroy(handle_, messenger_, nullptr);
    }
    vkDestroyInstance(handle_, nullptr);
}

Result<void> Instance::listen() {
    const VkDebugUtilsMessengerCreateInfoEXT info{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = keep_message,
        .pUserData = this};
    const auto create = TARN_VULKAN_LOAD(vkGetInstanceProcAddr, handle_, vkCreateDebugUtilsMessengerEXT);
    return gpu::check(create(handle_, &info, nullptr, &messenger_), "a debug messenger");
}

VkBool32 Instance::keep_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                const VkDebugUtilsMessengerCallbackDataEXT* data, void* instance) {
    const std::string_view name = data->pMessageIdName != nullptr ? data->pMessageIdName : "";
    // The loader remarks on every installed driver that has no hardware.
    if (name != "Loader Message") {
        auto& self = *static_cast<Instance*>(instance);
        const std::scoped_lock lock(self.messages_mutex_);
        self.messages_.push_back(fmt::format("{}: {}", name, data->pMessage));
    }
    return VK_FALSE;
}

Result<void> Instance::take_messages() {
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

} // namespace tarn::host
