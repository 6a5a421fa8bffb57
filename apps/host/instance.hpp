// A Vulkan instance that sees portability drivers too, and keeps what validation has to say.
#pragma once

#include "executors/vulkan/gpu/device.hpp"

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace tarn::host {

/// Says what to install.
Error no_driver();

class Instance {
public:
    /// `validate` includes synchronisation, of shaders' reads and writes too.
    static Result<std::unique_ptr<Instance>> create(std::uint32_t api_version, bool validate,
                                                    std::span<const char* const> extensions = {});
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    ~Instance();

    [[nodiscard]] VkInstance handle() const { return handle_; }

    /// Fails if validation has had anything to say since the last call.
    Result<void> take_messages();

private:
    Instance() = default;
    Result<void> listen();
    static VKAPI_ATTR VkBool32 VKAPI_CALL keep_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                       VkDebugUtilsMessageTypeFlagsEXT type,
                                                       const VkDebugUtilsMessengerCallbackDataEXT* data,
                                                       void* instance);

    VkInstance handle_ = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
    std::mutex messages_mutex_; // a driver may report from its own threads
    std::vector<std::string> messages_;
};

} // namespace tarn::host
