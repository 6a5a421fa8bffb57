#include "host/frame_queue.hpp"

namespace tarn::host {

using gpu::check;

Result<std::unique_ptr<FrameQueue>> FrameQueue::create(Context& context) {
    std::unique_ptr<FrameQueue> queue(new FrameQueue(context));
    for (std::uint32_t slot = 0; slot < frames_in_flight; ++slot) {
        TARN_TRY(queue->add_slot());
    }
    return queue;
}

FrameQueue::~FrameQueue() {
    vkQueueWaitIdle(context_->graphics_queue());
}

Result<void> FrameQueue::add_slot() {
    const gpu::Device& device = context_->device();
    Slot slot{Frame(device)};
    const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                       VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, device.host.graphics_family};
    TARN_ASSIGN(slot.pool,
                gpu::make(device, vkCreateCommandPool, vkDestroyCommandPool, pool, "a command pool"));
    const VkCommandBufferAllocateInfo buffer{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                             slot.pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    TARN_TRY(
        check(vkAllocateCommandBuffers(device.handle, &buffer, &slot.frame.commands), "a command buffer"));
    const VkFenceCreateInfo fence{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    TARN_ASSIGN(slot.fence, gpu::make(device, vkCreateFence, vkDestroyFence, fence, "a fence"));
    if (device.properties.limits.timestampComputeAndGraphics == VK_TRUE) {
        const VkQueryPoolCreateInfo queries{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0,
                                            VK_QUERY_TYPE_TIMESTAMP, 2};
        TARN_ASSIGN(slot.timestamps,
                    gpu::make(device, vkCreateQueryPool, vkDestroyQueryPool, queries, "a query pool"));
    }
    free_.push_back(std::move(slot));
    return {};
}

Result<void> FrameQueue::finish_oldest() {
    const gpu::Device& device = context_->device();
    VkFence fence = running_.front().fence;
    TARN_TRY(check(vkWaitForFences(device.handle, 1, &fence, VK_TRUE, UINT64_MAX), "the wait for a frame"));
    TARN_TRY(check(vkResetFences(device.handle, 1, &fence), "the reset of a fence"));
    Slot& slot = free_.emplace_back(std::move(running_.front()));
    running_.pop_front();
    std::array<std::uint64_t, 2> ticks{};
    const bool timed = slot.timestamps != VK_NULL_HANDLE &&
                       vkGetQueryPoolResults(device.handle, slot.timestamps, 0, 2, sizeof ticks, ticks.data(),
                                             sizeof ticks[0], VK_QUERY_RESULT_64_BIT) == VK_SUCCESS &&
                       ticks[1] > ticks[0];
    const double tick_s = 1e-9 * device.properties.limits.timestampPeriod;
    slot.frame.finish(timed ? tick_s * static_cast<double>(ticks[1] - ticks[0]) : 0);
    return {};
}

Result<void> FrameQueue::collect() {
    while (!idle() && vkGetFenceStatus(context_->device().handle, running_.front().fence) != VK_NOT_READY) {
        TARN_TRY(finish_oldest());
    }
    return {};
}

Result<void> FrameQueue::make_room() {
    return free_.empty() ? finish_oldest() : Result<void>{};
}

Result<void> FrameQueue::submit(const Record& record, VkSemaphore wait, VkSemaphore signal) {
    TARN_TRY(make_room());
    Slot& slot = free_.front();
    VkCommandBuffer commands = slot.frame.commands;
    TARN_TRY(
        check(vkResetCommandPool(context_->device().handle, slot.pool, 0), "the reset of a command pool"));
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    TARN_TRY(check(vkBeginCommandBuffer(commands, &begin), "the start of a command buffer"));
    const bool timed = slot.timestamps != VK_NULL_HANDLE;
    if (timed) {
        vkCmdResetQueryPool(commands, slot.timestamps, 0, 2);
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, slot.timestamps, 0);
    }
    Result<void> recorded = record(slot.frame);
    if (timed) {
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, slot.timestamps, 1);
    }
    TARN_TRY(check(vkEndCommandBuffer(commands), "the end of a command buffer"));
    constexpr VkPipelineStageFlags drawing = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .waitSemaphoreCount = wait != VK_NULL_HANDLE ? 1U : 0U,
                            .pWaitSemaphores = &wait,
                            .pWaitDstStageMask = &drawing,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &commands,
                            .signalSemaphoreCount = signal != VK_NULL_HANDLE ? 1U : 0U,
                            .pSignalSemaphores = &signal};
    TARN_TRY(context_->enqueue(context_->graphics_queue(), info, slot.fence));
    running_.push_back(std::move(slot));
    free_.pop_front();
    return recorded;
}

} // namespace tarn::host
