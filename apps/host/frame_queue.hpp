// Frames in flight on a context's graphics queue.
#pragma once

#include "host/context.hpp"
#include "host/frame.hpp"

#include <deque>

namespace tarn::host {

/// Enough for the CPU to record one frame while the GPU draws another.
inline constexpr std::uint32_t frames_in_flight = 2;

class FrameQueue {
public:
    using Record = std::function<Result<void>(Frame&)>;

    static Result<std::unique_ptr<FrameQueue>> create(Context& context);
    FrameQueue(const FrameQueue&) = delete;
    FrameQueue& operator=(const FrameQueue&) = delete;
    /// Waits for its frames.
    ~FrameQueue();

    /// Finishes the frames that have run, and does not wait.
    Result<void> collect();
    [[nodiscard]] bool idle() const { return running_.empty(); }

    /// Waits for the oldest frame, if all are in flight.
    Result<void> make_room();

    /// Makes room, records and submits. What was recorded before a failure still runs, as its uploads and
    /// layouts are taken as done. `wait` holds back only what is drawn into colour attachments.
    Result<void> submit(const Record& record, VkSemaphore wait = VK_NULL_HANDLE,
                        VkSemaphore signal = VK_NULL_HANDLE);

private:
    struct Slot {
        Frame frame;
        gpu::Owned<VkCommandPool> pool{};
        gpu::Owned<VkFence> fence{};
        gpu::Owned<VkQueryPool> timestamps{}; // null where the device has none
    };

    explicit FrameQueue(Context& context) : context_(&context) {}
    Result<void> add_slot();
    Result<void> finish_oldest();

    Context* context_;
    std::deque<Slot> free_, running_; // the oldest first
};

} // namespace tarn::host
