// A bare Vulkan host: an instance, a device, its queues and their command buffers.
#pragma once

#include "executors/vulkan/gpu/device.hpp"
#include "stage/stage.hpp"

#include <array>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace tarn::stage {

/// Whether pipelines keep what the compiler says of them, for `gpu::statistics_of`.
enum class Statistics : std::uint8_t { dropped, captured };

/// Destroy whatever was made on its device first.
class Context {
public:
    static Result<std::unique_ptr<Context>> create(const StageDesc& desc = {},
                                                   Statistics statistics = Statistics::dropped);
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

    [[nodiscard]] const HostDevice& host() const { return host_; }
    [[nodiscard]] const gpu::Device& device() const { return *device_; }
    [[nodiscard]] const std::string& device_name() const { return device_name_; }

    /// Whether the device was made with them. On a CPU they are slower, so `host` then leaves them unused.
    [[nodiscard]] bool has_half_floats() const { return has_half_floats_; }

    /// Records, submits and waits. Fails if `record` does, or if validation has
    /// had anything to say since the last call.
    Result<void> submit(const std::function<Result<void>(VkCommandBuffer)>& record);

    /// As `submit`, with the compute part on a second queue where there is one. `meanwhile` runs beside it,
    /// on the graphics queue.
    Result<void>
    submit_split(const std::function<Result<void>(const SplitCommands&, VkCommandBuffer meanwhile)>& record);

private:
    enum Part : std::uint8_t { before, compute, meanwhile, after, part_count };
    struct Lane {
        VkQueue queue = VK_NULL_HANDLE;
        VkCommandPool pool = VK_NULL_HANDLE;
        VkCommandBuffer commands = VK_NULL_HANDLE;
    };

    Result<void> create_lanes(std::uint32_t compute_index);
    /// Records into the first `parts` lanes, and submits them.
    Result<void> run(std::size_t parts, const std::function<Result<void>()>& record);

    Context() = default;
    Result<void> create_instance(bool validate);
    Result<void> choose_device(const std::string& wanted);
    Result<void> create_device(bool optional_features, Statistics statistics);
    Result<void> take_messages();
    static VKAPI_ATTR VkBool32 VKAPI_CALL keep_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                       VkDebugUtilsMessageTypeFlagsEXT type,
                                                       const VkDebugUtilsMessengerCallbackDataEXT* data,
                                                       void* context);

    HostDevice host_{};
    std::unique_ptr<gpu::Device> device_;
    std::string device_name_;
    bool has_half_floats_ = false;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
    std::array<Lane, part_count> lanes_{};
    VkSemaphore to_compute_ = VK_NULL_HANDLE, from_compute_ = VK_NULL_HANDLE;
    std::mutex messages_mutex_; // a driver may report from its own threads
    std::vector<std::string> messages_;
};

} // namespace tarn::stage
