#include "executors/vulkan/executor.hpp"

#include "executors/vulkan/handles.hpp"
#include <algorithm>

namespace tarn::vulkan {

Executor::Executor(const gpu::Device& device, const RendererDesc& desc, Programs programs)
    : device_(device), frames_in_flight_(desc.frames_in_flight), store_(device, desc),
      programs_(std::move(programs)), barriers_(device, store_, programs_) {}

std::span<Executor::InFlight> Executor::frames() {
    while (frames_.size() < frames_in_flight_) {
        frames_.push_back({{device_, store_, programs_}});
    }
    return frames_;
}

Result<void> Executor::create(const plan::Pipeline& pipeline) {
    TARN_TRY(programs_.add(pipeline));
    for (InFlight& frame : frames()) {
        TARN_TRY(frame.descriptors.add(pipeline.id));
    }
    return {};
}

void Executor::begin_frame() {
    frame_ = (frame_ + 1) % frames().size();
    constexpr VkDeviceSize largest_spare = 8U << 20U; // a world's shelter fits
    InFlight& frame = frames_[frame_];
    frame.descriptors.reset();
    frame.spare.reset();
    if (frame.staging.size() == 1 && frame.staging.front().size <= largest_spare) {
        frame.spare = std::move(frame.staging.front());
    }
    frame.staging.clear();
}

void Executor::record_into(const SplitCommands& commands, Timers* timers) {
    commands_ = commands;
    timers_ = timers;
}

std::span<const std::byte> Executor::contents(plan::ResourceId readback) {
    const gpu::Buffer& buffer = store_[readback].buffer;
    return {buffer.bytes(), static_cast<std::size_t>(buffer.size)};
}

/// Only images need a staging buffer. A frame that uploads as the last ones did, as while the
/// weather or a level changes, takes theirs, and so allocates nothing.
Result<const gpu::Buffer*> Executor::stage(std::span<const plan::Step> steps) {
    VkDeviceSize bytes = 0;
    bool needed = false;
    for (const plan::Step& step : steps) {
        if (step.kind == plan::StepKind::upload) {
            bytes += staged_bytes(step);
            needed = needed || store_[step.uses[0].resource].is_image();
        }
    }
    if (!needed) {
        return nullptr;
    }
    InFlight& frame = frames_[frame_];
    if (frame.spare && frame.spare->size >= bytes) {
        frame.staging.push_back(std::move(*frame.spare));
        frame.spare.reset();
        return &frame.staging.back();
    }
    TARN_ASSIGN(gpu::Buffer staging, gpu::Buffer::create(device_, bytes, 0, gpu::Memory::host));
    return &frame.staging.emplace_back(std::move(staging));
}

void Executor::mark_until(std::uint32_t count, const plan::Plan& plan, VkCommandBuffer commands) {
    for (; marks_ < count; ++marks_) {
        if (device_.host.debug_labels && marks_ % 2 == 0) {
            const VkDebugUtilsLabelEXT label{VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, nullptr,
                                             &plan.passes[marks_ / 2].front()};
            device_.vkCmdBeginDebugUtilsLabelEXT(commands, &label);
        } else if (device_.host.debug_labels) {
            device_.vkCmdEndDebugUtilsLabelEXT(commands);
        }
        if (timers_ != nullptr) {
            timers_->mark(commands, marks_);
        }
    }
}

void Executor::record_part(const plan::Plan& plan, std::span<const plan::Step> steps,
                           const VkDescriptorSet* sets, Commands& commands) {
    std::size_t batch_end = 0;
    bool rendering = false;
    for (std::size_t at = 0; at < steps.size(); ++at) {
        const plan::Step& step = steps[at];
        mark_until(2 * step.pass + 1, plan, commands.commands);
        if (at == batch_end) {
            // A timed pass has barriers of its own, or a driver may leave its work between two passes' marks.
            const auto end = std::find_if(
                steps.begin() + static_cast<std::ptrdiff_t>(at), steps.end(),
                [&](const plan::Step& later) { return timers_ != nullptr && later.pass != step.pass; });
            batch_end += barriers_.open_batch(commands.commands,
                                              {steps.begin() + static_cast<std::ptrdiff_t>(at), end});
        }
        if (!rendering && renders(step)) {
            commands.begin_rendering(step);
        }
        commands.record(step, sets[at]);
        rendering = at + 1 < batch_end && continues_rendering(step, steps[at + 1]);
        if (!rendering && renders(step)) {
            device_.vkCmdEndRendering(commands.commands);
        }
    }
    mark_until(2 * steps.back().pass + 2, plan, commands.commands);
}

Result<void> Executor::run(const plan::Plan& plan) {
    const auto needs_hosts = [&](const plan::Step& step) {
        return step.pipeline != 0 && programs_[step.pipeline].has_host_bindings;
    };
    if (plan.host_bindings == 0 && std::ranges::any_of(plan.steps, needs_hosts)) {
        return Error{"is needed, as one of host_shaders uses set 1", "", 0, "host_bindings"};
    }
    // All that can fail comes before the first command.
    TARN_ASSIGN(const auto sets, frames_[frame_].descriptors.write(plan.steps));
    TARN_ASSIGN(const gpu::Buffer* staging, stage(plan.steps));
    barriers_.begin(plan.steps);
    if (timers_ != nullptr) {
        TARN_TRY(timers_->make_room());
        timers_->begin_frame(commands_.before);
    }

    marks_ = 0;
    Commands commands{
        device_, store_, programs_, commands_.before, handle_of<VkDescriptorSet>(plan.host_bindings),
        staging};
    const std::array buffers{commands_.before, commands_.compute, commands_.after};
    const auto buffer_of = [&](const plan::Step& step) {
        return buffers.at(static_cast<std::size_t>(step.part));
    };
    for (auto first = plan.steps.begin(); first != plan.steps.end();) {
        VkCommandBuffer next = buffer_of(*first);
        const auto end = std::find_if(first, plan.steps.end(),
                                      [&](const plan::Step& step) { return buffer_of(step) != next; });
        if (next != commands.commands) {
            barriers_.change_queue(std::exchange(commands.commands, next), next, {first, end});
            commands.bound_pipeline = 0;
        }
        record_part(plan, {first, end}, &sets[first - plan.steps.begin()], commands);
        first = end;
    }
    mark_until(static_cast<std::uint32_t>(2 * plan.passes.size()), plan, commands.commands);
    barriers_.end(commands.commands, plan.steps);
    if (timers_ != nullptr) {
        timers_->end_frame(commands.commands);
    }
    return {};
}

} // namespace tarn::vulkan
