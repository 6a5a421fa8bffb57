// The time of each of a view's passes, with frames in flight.
#pragma once

#include "executors/vulkan/gpu/device.hpp"

namespace tarn::vulkan {

class Timers {
public:
    static Result<Timers> create(const gpu::Device& device, std::uint32_t frames_in_flight,
                                 std::span<const std::string_view> passes);

    /// Reads the newest frame that has finished, if that is newer than `times`.
    VkResult collect();
    [[nodiscard]] std::span<const PassTime> times() const {
        return collected_ > 0 ? std::span(times_) : std::span<const PassTime>();
    }

    /// Before a frame is recorded. The one `frames_in_flight` before it has finished.
    Result<void> make_room();
    void begin_frame(VkCommandBuffer commands);
    /// A pass has two: where it starts, and where it ends.
    void mark(VkCommandBuffer commands, std::uint32_t number) const;
    void end_frame(VkCommandBuffer commands) const;

private:
    [[nodiscard]] std::uint32_t marks() const { return static_cast<std::uint32_t>(ticks_.size()); }
    [[nodiscard]] std::uint32_t slot_of(std::uint64_t frame) const {
        return static_cast<std::uint32_t>(frame % finished_.size());
    }

    const gpu::Device* device_ = nullptr;
    gpu::Owned<VkQueryPool> queries_;
    /// Until its frame runs, a slot's queries still hold an older frame's times. These tell the two apart.
    std::vector<gpu::Owned<VkEvent>> finished_;
    std::vector<std::uint64_t> ticks_;
    std::vector<PassTime> times_;
    std::uint64_t frame_ = 0; // of this view, from 1
    std::uint64_t collected_ = 0;
};

} // namespace tarn::vulkan
