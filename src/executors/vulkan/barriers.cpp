#include "executors/vulkan/barriers.hpp"

#include <algorithm>

namespace tarn::vulkan {
namespace {

using plan::Use;

constexpr VkPipelineStageFlags2 all_commands = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
constexpr VkAccessFlags2 all_access = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT;

bool is_target(Use use) {
    return use == Use::color_target || use == Use::depth_target;
}

bool writes(Use use) {
    return use == Use::storage_write || use == Use::copy_destination || is_target(use);
}

bool same_target(const plan::Step& a, const plan::Step& b, Use use) {
    const plan::ResourceUse* first = a.find(use);
    const plan::ResourceUse* second = b.find(use);
    return first == nullptr || second == nullptr
               ? first == second
               : first->resource == second->resource && first->host == second->host;
}

} // namespace

bool renders(const plan::Step& step) {
    return step.kind == plan::StepKind::draw ||
           (step.kind == plan::StepKind::clear && is_target(step.uses[0].use));
}

bool continues_rendering(const plan::Step& before, const plan::Step& step) {
    return step.kind == plan::StepKind::draw && renders(before) && before.region.width == step.region.width &&
           before.region.height == step.region.height && same_target(before, step, Use::color_target) &&
           same_target(before, step, Use::depth_target);
}

Barriers::Scope Barriers::scope_of(const plan::Step& step, const plan::ResourceUse& use) const {
    constexpr std::array<VkPipelineStageFlags2, 3> stages{VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT,
                                                          VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT,
                                                          VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT};
    const auto shader = [&] {
        return stages.at(static_cast<std::size_t>(programs_[step.pipeline].slots[use.slot].stage));
    };
    switch (use.use) {
    case Use::uniform:
        return {shader(), VK_ACCESS_2_UNIFORM_READ_BIT};
    case Use::storage_read:
    case Use::sampled:
        return {shader(), VK_ACCESS_2_SHADER_READ_BIT};
    case Use::storage_write:
        return {shader(), VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_WRITE_BIT};
    case Use::color_target:
        return {VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT};
    case Use::depth_target:
        return {VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
                VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT |
                    VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT};
    case Use::arguments:
        return {VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT, VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT};
    case Use::indices:
        return {VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT, VK_ACCESS_2_INDEX_READ_BIT};
    case Use::condition:
        return {VK_PIPELINE_STAGE_2_CONDITIONAL_RENDERING_BIT_EXT,
                VK_ACCESS_2_CONDITIONAL_RENDERING_READ_BIT_EXT};
    case Use::copy_source:
        return {VK_PIPELINE_STAGE_2_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_READ_BIT};
    case Use::copy_destination:
        return {VK_PIPELINE_STAGE_2_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT};
    case Use::query: // commands on a query are in order by themselves
        break;
    }
    return {};
}

void Barriers::begin(std::span<const plan::Step> steps) {
    std::size_t uses = 0;
    for (const plan::Step& step : steps) {
        uses += step.uses.size();
    }
    written_of_host_.reserve(uses);
    images_.reserve(uses);
    buffers_.reserve(uses);
    ++plan_;
    on_compute_queue_ = false;
    // Plans may be submitted in another order than they were recorded in.
    last_batch_ = {all_commands, VK_ACCESS_2_MEMORY_WRITE_BIT};
}

bool Barriers::depends_on_batch(const plan::ResourceUse& use) const {
    if (use.resource == 0) {
        return std::ranges::count(written_of_host_, use.host) > 0;
    }
    const Stored& stored = store_[use.resource];
    const Stored::State& state = stored.state;
    if (state.batch != batch_) {
        return state.plan != plan_ && std::ranges::any_of(stored.sharers, [&](plan::ResourceId other) {
                   return store_[other].state.batch == batch_;
               });
    }
    if (state.use == Use::copy_destination && use.use == Use::copy_destination) {
        return false;
    }
    return state.written || writes(use.use) ||
           (stored.is_image() && stored.layout_for(use.use) != state.layout);
}

void Barriers::add_to_batch(const plan::ResourceUse& use) {
    if (use.resource == 0) {
        if (writes(use.use)) {
            written_of_host_.push_back(use.host);
        }
        return;
    }
    Stored& stored = store_[use.resource];
    Stored::State& state = stored.state;
    if (std::exchange(state.plan, plan_) != plan_ && stored.desc.transient) {
        state.layout = VK_IMAGE_LAYOUT_UNDEFINED;
        state.on_compute_queue = on_compute_queue_;
    }
    state.written = (std::exchange(state.batch, batch_) == batch_ && state.written) || writes(use.use);
    state.use = use.use;
    if (stored.is_image() && state.layout != stored.layout_for(use.use)) {
        change_layout(stored, stored.layout_for(use.use));
    }
}

void Barriers::change_layout(Stored& image, VkImageLayout layout) {
    images_.push_back({.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                       .oldLayout = std::exchange(image.state.layout, layout),
                       .newLayout = layout,
                       .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                       .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                       .image = image.image.handle,
                       .subresourceRange = image.image.whole()});
}

void Barriers::record(VkCommandBuffer commands, const Scope& before, const Scope& after) {
    const auto between = [&](auto& barrier) {
        barrier.srcStageMask = before.stages;
        barrier.srcAccessMask = before.access;
        barrier.dstStageMask = after.stages;
        barrier.dstAccessMask = after.access;
    };
    VkMemoryBarrier2 memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2};
    between(memory);
    std::ranges::for_each(buffers_, between);
    std::ranges::for_each(images_, between);
    const VkDependencyInfo info{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                .memoryBarrierCount = 1,
                                .pMemoryBarriers = &memory,
                                .bufferMemoryBarrierCount = static_cast<std::uint32_t>(buffers_.size()),
                                .pBufferMemoryBarriers = buffers_.data(),
                                .imageMemoryBarrierCount = static_cast<std::uint32_t>(images_.size()),
                                .pImageMemoryBarriers = images_.data()};
    device_.vkCmdPipelineBarrier2(commands, &info);
}

std::size_t Barriers::open_batch(VkCommandBuffer commands, std::span<const plan::Step> steps) {
    ++batch_;
    written_of_host_.clear();
    images_.clear();
    buffers_.clear();
    Scope batch;
    std::size_t count = 0;
    for (; count < steps.size(); ++count) {
        const plan::Step& step = steps[count];
        const bool continues = count > 0 && continues_rendering(steps[count - 1], step);
        const auto waits = [&](const plan::ResourceUse& use) {
            return !(continues && is_target(use.use)) && depends_on_batch(use);
        };
        if (count > 0 && std::ranges::any_of(step.uses, waits)) {
            break;
        }
        for (const plan::ResourceUse& use : step.uses) {
            const Scope scope = scope_of(step, use);
            batch = {batch.stages | scope.stages, batch.access | scope.access};
            add_to_batch(use);
        }
    }
    // Each barrier starts at the stages where the one before ended, so earlier batches are in the chain too.
    record(commands, std::exchange(last_batch_, batch), batch);
    return count;
}

void Barriers::change_queue(VkCommandBuffer from, VkCommandBuffer to, std::span<const plan::Step> steps) {
    on_compute_queue_ = !on_compute_queue_;
    last_batch_ = {all_commands, VK_ACCESS_2_MEMORY_WRITE_BIT};
    if (!device_.has_two_families()) {
        return;
    }
    const HostDevice& host = device_.host;
    const std::uint32_t old_family = on_compute_queue_ ? host.graphics_family : host.compute_family;
    const std::uint32_t new_family = on_compute_queue_ ? host.compute_family : host.graphics_family;
    images_.clear();
    buffers_.clear();
    for (const plan::Step& step : steps) {
        for (const plan::ResourceUse& use : step.uses) {
            Stored* stored = use.resource != 0 ? &store_[use.resource] : nullptr;
            if (stored == nullptr || !stored->desc.transient || stored->state.plan != plan_ ||
                std::exchange(stored->state.on_compute_queue, on_compute_queue_) == on_compute_queue_) {
                continue;
            }
            if (stored->is_image()) {
                change_layout(*stored, stored->layout_for(use.use));
                images_.back().srcQueueFamilyIndex = old_family;
                images_.back().dstQueueFamilyIndex = new_family;
            } else {
                buffers_.push_back({.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2,
                                    .srcQueueFamilyIndex = old_family,
                                    .dstQueueFamilyIndex = new_family,
                                    .buffer = stored->buffer.handle,
                                    .size = VK_WHOLE_SIZE});
            }
        }
    }
    record(from, last_batch_, {all_commands, 0});
    record(to, {all_commands, 0}, {all_commands, all_access});
}

void Barriers::end(VkCommandBuffer commands, std::span<const plan::Step> steps) {
    images_.clear();
    buffers_.clear();
    Scope after;
    for (const plan::Step& step : steps) {
        for (const plan::ResourceUse& use : step.uses) {
            if (use.resource == 0 || !writes(use.use)) {
                continue;
            }
            Stored& stored = store_[use.resource];
            if (stored.desc.kind == plan::ResourceKind::readback) {
                after = {after.stages | VK_PIPELINE_STAGE_2_HOST_BIT,
                         after.access | VK_ACCESS_2_HOST_READ_BIT};
            } else if (stored.is_image() && !stored.desc.transient &&
                       stored.state.layout != stored.layout_for(Use::sampled)) {
                after = {after.stages | all_commands, after.access | VK_ACCESS_2_SHADER_READ_BIT};
                change_layout(stored, stored.layout_for(Use::sampled));
            }
        }
    }
    if (after.stages != 0) {
        record(commands, last_batch_, after);
    }
}

} // namespace tarn::vulkan
