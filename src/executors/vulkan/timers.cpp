#include "executors/vulkan/timers.hpp"

namespace tarn::vulkan {

Result<Timers> Timers::create(const gpu::Device& device, std::uint32_t frames_in_flight,
                              std::span<const std::string_view> passes) {
    Timers made;
    made.device_ = &device;
    made.ticks_.resize(2 * passes.size());
    made.times_.reserve(passes.size());
    for (const std::string_view pass : passes) {
        made.times_.push_back({pass});
    }
    const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = frames_in_flight * made.marks()};
    TARN_ASSIGN(made.queries_,
                gpu::make(device, device.vkCreateQueryPool, device.vkDestroyQueryPool, info, "timestamps"));
    made.finished_.resize(frames_in_flight);
    for (gpu::Owned<VkEvent>& event : made.finished_) {
        TARN_ASSIGN(event, gpu::make(device, device.vkCreateEvent, device.vkDestroyEvent,
                                     VkEventCreateInfo{VK_STRUCTURE_TYPE_EVENT_CREATE_INFO}, "an event"));
    }
    return made;
}

VkResult Timers::collect() {
    constexpr double milliseconds_a_nanosecond = 1e-6;
    for (std::uint64_t frame = frame_; frame > collected_ && frame + finished_.size() > frame_; --frame) {
        VkResult result = device_->vkGetEventStatus(device_->handle, finished_[slot_of(frame)]);
        if (result == VK_EVENT_SET) {
            result = device_->vkGetQueryPoolResults(device_->handle, queries_, slot_of(frame) * marks(),
                                                    marks(), ticks_.size() * sizeof ticks_[0], ticks_.data(),
                                                    sizeof ticks_[0], VK_QUERY_RESULT_64_BIT);
        }
        if (result < VK_SUCCESS) {
            return result;
        }
        if (result == VK_SUCCESS) {
            for (std::size_t at = 0; at < times_.size(); ++at) {
                times_[at].milliseconds = static_cast<double>(ticks_[2 * at + 1] - ticks_[2 * at]) *
                                          device_->properties.limits.timestampPeriod *
                                          milliseconds_a_nanosecond;
            }
            collected_ = frame;
        }
    }
    return VK_SUCCESS;
}

Result<void> Timers::make_room() {
    TARN_TRY(gpu::check(collect(), "the timestamps"));
    return gpu::check(device_->vkResetEvent(device_->handle, finished_[slot_of(frame_ + 1)]), "an event");
}

void Timers::begin_frame(VkCommandBuffer commands) {
    device_->vkCmdResetQueryPool(commands, queries_, slot_of(++frame_) * marks(), marks());
}

void Timers::mark(VkCommandBuffer commands, std::uint32_t number) const {
    device_->vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, queries_,
                                  slot_of(frame_) * marks() + number);
}

void Timers::end_frame(VkCommandBuffer commands) const {
    device_->vkCmdSetEvent(commands, finished_[slot_of(frame_)], VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
}

} // namespace tarn::vulkan
