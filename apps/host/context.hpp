// A bare Vulkan host: an instance, a device, its queues and their command buffers.
#pragma once

#include "executors/vulkan/gpu/device.hpp"
#include "host/instance.hpp"

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace tarn::host {

/// What a window system asks of a device.
struct Presentation {
    std::vector<const char*> instance_extensions{};
    std::function<bool(VkInstance, VkPhysicalDevice, std::uint32_t family)> presents{};
};

struct ContextDesc {
    std::string device{};  // part of a name, or a place in the list from 0; empty prefers a real GPU
    bool validate = false; // with synchronisation checks; any message fails the next submission
    bool optional_features = true;
    std::uint32_t api_version = VK_API_VERSION_1_3; // of the instance; with 1.2 the KHR extensions serve
    Presentation presentation{};                    // empty for no window
    bool executes = true; // false drops all that is submitted, which leaves the CPU's share to measure
};

/// Whether pipelines keep what the compiler says of them, for `gpu::statistics_of`.
enum class Statistics : std::uint8_t { dropped, captured };

/// Destroy whatever was made on its device first. One thread at a time may submit.
class Context {
public:
    static Result<std::unique_ptr<Context>> create(const ContextDesc& desc = {},
                                                   Statistics statistics = Statistics::dropped);
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

    [[nodiscard]] const HostDevice& host() const { return host_; }
    [[nodiscard]] const gpu::Device& device() const { return *device_; }
    [[nodiscard]] const std::string& device_name() const { return device_name_; }
    [[nodiscard]] VkQueue graphics_queue() const { return lanes_[before].queue; }
    [[nodiscard]] bool on_cpu() const {
        return device_->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    }

    /// Whether the device was made with them. On a CPU they are slower, so `host` then leaves them unused.
    [[nodiscard]] bool has_half_floats() const { return has_half_floats_; }

    /// Records, submits and waits. Fails if `record` does, or if validation has
    /// had anything to say since the last call.
    Result<void> submit(const std::function<Result<void>(VkCommandBuffer)>& record);

    /// As `submit`, with the compute part on a second queue where there is one. `meanwhile` runs beside it,
    /// on the graphics queue.
    Result<void>
    submit_split(const std::function<Result<void>(const SplitCommands&, VkCommandBuffer meanwhile)>& record);

    /// Hands recorded commands to one of its queues, and does not wait. If validation has had anything to
    /// say it fails instead, as invalid commands could bring the driver down.
    Result<void> enqueue(VkQueue queue, VkSubmitInfo info, VkFence fence = VK_NULL_HANDLE);

private:
    enum Part : std::uint8_t { before, compute, meanwhile, after, part_count };
    struct Lane {
        VkQueue queue = VK_NULL_HANDLE;
        VkCommandPool pool = VK_NULL_HANDLE;
        VkCommandBuffer commands = VK_NULL_HANDLE;
    };

    Context() = default;
    Result<void> choose_device(const ContextDesc& desc);
    Result<void> create_device(const ContextDesc& desc, Statistics statistics);
    Result<void> create_lanes(std::uint32_t compute_index);
    /// Records into the first `parts` lanes, and submits them.
    Result<void> run(std::size_t parts, const std::function<Result<void>()>& record);

    std::unique_ptr<Instance> instance_;
    HostDevice host_{};
    std::unique_ptr<gpu::Device> device_;
    std::string device_name_;
    std::uint32_t api_version_ = 0; // that both instance and device have
    bool has_half_floats_ = false;
    bool executes_ = true;
    std::array<Lane, part_count> lanes_{};
    VkSemaphore to_compute_ = VK_NULL_HANDLE, from_compute_ = VK_NULL_HANDLE;
};

} // namespace tarn::host
