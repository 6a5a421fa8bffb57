#include "executors/vulkan/commands.hpp"

#include <algorithm>

namespace tarn::vulkan {
namespace {

using plan::Use;

constexpr VkDeviceSize largest_texel_bytes = 16;
constexpr std::size_t most_inline_bytes = 65'536; // of vkCmdUpdateBuffer

VkBufferImageCopy region_of(const plan::Region& region, VkDeviceSize offset) {
    return {.bufferOffset = offset,
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, region.level, region.layer, 1},
            .imageOffset = {static_cast<std::int32_t>(region.x), static_cast<std::int32_t>(region.y), 0},
            .imageExtent = {region.width, region.height, 1}};
}

} // namespace

VkDeviceSize staged_bytes(const plan::Step& upload) {
    return (upload.bytes.size() + largest_texel_bytes - 1) / largest_texel_bytes * largest_texel_bytes;
}

void Commands::begin_rendering(const plan::Step& step) const {
    const auto target = [&](Use kind) {
        const plan::ResourceUse* use = step.find(kind);
        return gpu::Target{use != nullptr ? store.view(*use) : VK_NULL_HANDLE,
                           step.kind == plan::StepKind::clear ? std::optional(VkClearValue{}) : std::nullopt};
    };
    const VkExtent2D size{step.region.width, step.region.height};
    if (step.find(Use::color_target) != nullptr) {
        gpu::begin_rendering(device, commands, size, {target(Use::color_target)}, target(Use::depth_target));
    } else {
        gpu::begin_rendering(device, commands, size, {}, target(Use::depth_target));
    }
}

void Commands::upload(const plan::Step& step) {
    const plan::ResourceUse& use = step.uses[0];
    const Stored& to = store[use.resource];
    if (staging == nullptr) {
        for (std::size_t done = 0; done < step.bytes.size(); done += most_inline_bytes) {
            device.vkCmdUpdateBuffer(commands, to.buffer.handle, use.offset + done,
                                     std::min(most_inline_bytes, step.bytes.size() - done),
                                     &step.bytes[done]);
        }
        return;
    }
    std::ranges::copy(step.bytes, staging->bytes() + staged);
    if (to.is_image()) {
        const VkBufferImageCopy region = region_of(step.region, staged);
        device.vkCmdCopyBufferToImage(commands, staging->handle, to.image.handle, to.layout_for(use.use), 1,
                                      &region);
    } else {
        const VkBufferCopy range{staged, use.offset, step.bytes.size()};
        device.vkCmdCopyBuffer(commands, staging->handle, to.buffer.handle, 1, &range);
    }
    staged += staged_bytes(step);
}

/// Targets have been cleared by `begin_rendering`.
void Commands::clear(const plan::Step& step) const {
    const plan::ResourceUse& use = step.uses[0];
    if (use.use == Use::query) {
        device.vkCmdResetQueryPool(commands, store[use.resource].queries, 0, store[use.resource].desc.width);
    } else if (use.use == Use::copy_destination) {
        device.vkCmdFillBuffer(commands, store.buffer(use), use.offset, use.bytes, 0);
    }
}

void Commands::copy(const plan::Step& step) const {
    const plan::ResourceUse& source = *step.find(Use::copy_source);
    const plan::ResourceUse& to = *step.find(Use::copy_destination);
    const Stored& from = store[source.resource];
    if (from.desc.kind == plan::ResourceKind::queries) {
        device.vkCmdCopyQueryPoolResults(commands, from.queries, 0, from.desc.width, store.buffer(to),
                                         to.offset, sizeof(std::uint64_t),
                                         VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    } else if (from.is_image()) {
        const VkBufferImageCopy region = region_of(step.region, to.offset);
        device.vkCmdCopyImageToBuffer(commands, from.image.handle, from.layout_for(source.use),
                                      store.buffer(to), 1, &region);
    } else {
        const VkBufferCopy range{source.offset, to.offset, source.bytes};
        device.vkCmdCopyBuffer(commands, from.buffer.handle, store.buffer(to), 1, &range);
    }
}

void Commands::bind(const plan::Step& step, VkDescriptorSet set) {
    const Program& program = programs[step.pipeline];
    const bool same_pipeline = std::exchange(bound_pipeline, step.pipeline) == step.pipeline;
    if (!same_pipeline) {
        device.vkCmdBindPipeline(commands, program.point, program.pipeline);
    }
    if (std::exchange(bound_set, set) != set || !same_pipeline) {
        const std::array sets{set, host_bindings};
        device.vkCmdBindDescriptorSets(commands, program.point, program.layout.pipeline, 0,
                                       program.has_host_bindings ? 2 : 1, sets.data(), 0, nullptr);
    }
    if (!step.bytes.empty()) {
        device.vkCmdPushConstants(commands, program.layout.pipeline, program.stages, 0,
                                  static_cast<std::uint32_t>(step.bytes.size()), step.bytes.data());
    }
}

void Commands::dispatch(const plan::Step& step) const {
    if (const plan::ResourceUse* arguments = step.find(Use::arguments)) {
        device.vkCmdDispatchIndirect(commands, store.buffer(*arguments), arguments->offset);
    } else {
        device.vkCmdDispatch(commands, step.counts[0], step.counts[1], step.counts[2]);
    }
}

void Commands::draw(const plan::Step& step) const {
    const plan::ResourceUse* condition = step.find(Use::condition);
    const plan::ResourceUse* query = step.find(Use::query);
    const plan::ResourceUse* arguments = step.find(Use::arguments);
    const plan::ResourceUse* indices = step.find(Use::indices);
    if (condition != nullptr) {
        const VkConditionalRenderingBeginInfoEXT info{
            .sType = VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT,
            .buffer = store.buffer(*condition),
            .offset = condition->offset};
        device.vkCmdBeginConditionalRenderingEXT(commands, &info);
    }
    if (query != nullptr) {
        device.vkCmdBeginQuery(commands, store[query->resource].queries,
                               static_cast<std::uint32_t>(query->offset), 0);
    }
    if (indices != nullptr) {
        device.vkCmdBindIndexBuffer(commands, store.buffer(*indices), indices->offset, VK_INDEX_TYPE_UINT16);
    }
    if (arguments != nullptr) {
        (indices != nullptr ? device.vkCmdDrawIndexedIndirect : device.vkCmdDrawIndirect)(
            commands, store.buffer(*arguments), arguments->offset, 1, 0);
    } else if (indices != nullptr) {
        device.vkCmdDrawIndexed(commands, step.counts[0], step.counts[1], 0, 0, 0);
    } else {
        device.vkCmdDraw(commands, step.counts[0], step.counts[1], 0, 0);
    }
    if (query != nullptr) {
        device.vkCmdEndQuery(commands, store[query->resource].queries,
                             static_cast<std::uint32_t>(query->offset));
    }
    if (condition != nullptr) {
        device.vkCmdEndConditionalRenderingEXT(commands);
    }
}

void Commands::record(const plan::Step& step, VkDescriptorSet set) {
    switch (step.kind) {
    case plan::StepKind::upload:
        upload(step);
        break;
    case plan::StepKind::clear:
        clear(step);
        break;
    case plan::StepKind::copy:
        copy(step);
        break;
    case plan::StepKind::dispatch:
        bind(step, set);
        dispatch(step);
        break;
    case plan::StepKind::draw:
        bind(step, set);
        draw(step);
        break;
    }
}

} // namespace tarn::vulkan
