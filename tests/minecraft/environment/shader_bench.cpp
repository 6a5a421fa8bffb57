#include "minecraft/environment/shader_bench.hpp"

#include "minecraft/environment/shaders/probe.glsl"

#include <vulkan/vulkan.h>

#include <cstring>
#include <stdexcept>

namespace tarn::test {
namespace {

constexpr VkFormat pixel_format = VK_FORMAT_R32G32B32A32_SFLOAT;

template <class T>
T made(Result<T>&& result) {
    if (!result) {
        throw std::runtime_error(result.error().text());
    }
    if constexpr (!std::is_void_v<T>) {
        return *std::move(result);
    }
}

VkBufferImageCopy whole_level(const Pixels& pixels, std::uint32_t level) {
    return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
            .imageExtent = {static_cast<std::uint32_t>(pixels.width),
                            static_cast<std::uint32_t>(pixels.height), 1}};
}

} // namespace

ShaderBench::ShaderBench() : context_(made(host::Context::create())), device_(&context_->device()) {
    std::vector types(CLAMPED_BINDING, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    types.resize(REPEATED_BINDING + 1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    layout_ = made(gpu::Layout::create(*device_, types, sizeof(Probe)));
}

gpu::Buffer ShaderBench::host_buffer(const void* bytes, std::size_t size, VkBufferUsageFlags usage) const {
    gpu::Buffer buffer = made(gpu::Buffer::create(*device_, size, usage, gpu::Memory::host));
    std::memcpy(buffer.bytes(), bytes, size);
    return buffer;
}

gpu::Image ShaderBench::upload(VkCommandBuffer commands, const std::vector<Pixels>& levels,
                               std::vector<gpu::Buffer>& staging) const {
    const VkExtent3D size = whole_level(levels.front(), 0).imageExtent;
    gpu::Image image =
        made(gpu::Image::create(*device_, {pixel_format, size.width, size.height,
                                           VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                           static_cast<std::uint32_t>(levels.size())}));
    gpu::use(*device_, commands, image, gpu::Use::transfer_write);
    for (std::uint32_t level = 0; level < levels.size(); ++level) {
        const auto& values = levels[level].values;
        staging.push_back(host_buffer(values.data(), values.size() * sizeof(glm::vec4)));
        const VkBufferImageCopy region = whole_level(levels[level], level);
        vkCmdCopyBufferToImage(commands, staging.back().handle, image.handle,
                               VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
    }
    gpu::use(*device_, commands, image, gpu::Use::sampled);
    return image;
}

VkPipeline ShaderBench::pipeline_for(const ShaderRun& run) {
    gpu::Pipeline& pipeline = pipelines_[{run.vertex.data(), run.fragment.data()}];
    if (pipeline == VK_NULL_HANDLE) {
        pipeline = made(gpu::create_graphics(*device_, layout_, {run.vertex, run.fragment, {pixel_format}}));
    }
    return pipeline;
}

Pixels ShaderBench::draw(const ShaderRun& run) {
    const gpu::Device& device = *device_;
    const auto descriptors = made(gpu::DescriptorSets::create(device, layout_, 1));
    VkDescriptorSet set = descriptors.sets.front();

    std::vector<gpu::Buffer> buffers;
    const auto bind = [&](std::uint32_t binding, const auto& block) {
        buffers.push_back(host_buffer(&block, sizeof block, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT));
        gpu::write_buffer(device, layout_, set, binding, buffers.back().handle);
    };
    bind(TARN_LIGHTMAP_BINDING, run.frame.lightmap);
    bind(TARN_GLOBALS_BINDING, run.frame.globals);
    bind(TARN_FOG_BINDING, run.frame.fog);
    bind(TARN_TRANSFORMS_BINDING, run.frame.transforms);
    bind(TARN_PROJECTION_BINDING, run.frame.projection);
    bind(TARN_CHUNK_SECTION_BINDING, run.section);
    bind(TARN_LIGHTING_BINDING, run.frame.lighting);
    gpu::Image texture;
    made(context_->submit([&](VkCommandBuffer commands) -> Result<void> {
        texture = upload(commands, run.texture, buffers);
        return {};
    }));
    const auto clamping = made(gpu::create_sampler(device, VK_FILTER_LINEAR));
    const auto repeating =
        made(gpu::create_sampler(device, VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_REPEAT));
    gpu::write_image(device, set, CLAMPED_BINDING, texture.view, clamping);
    gpu::write_image(device, set, REPEATED_BINDING, texture.view, repeating);

    Pixels pixels{run.width, run.height, std::vector<glm::vec4>(run.width * run.height)};
    const VkBufferImageCopy region = whole_level(pixels, 0);
    const VkExtent2D size{region.imageExtent.width, region.imageExtent.height};
    gpu::Image target = made(
        gpu::Image::create(device, {pixel_format, size.width, size.height,
                                    VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT}));
    const std::size_t bytes = pixels.values.size() * sizeof(glm::vec4);
    gpu::Buffer readback = made(gpu::Buffer::create(device, bytes, 0, gpu::Memory::readback));
    made(context_->submit([&](VkCommandBuffer commands) -> Result<void> {
        gpu::use(device, commands, target, gpu::Use::color_target);
        gpu::begin_rendering(device, commands, size, {{target.view, VkClearValue{}}});
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_for(run));
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_.pipeline, 0, 1, &set, 0,
                                nullptr);
        vkCmdPushConstants(commands, layout_.pipeline, VK_SHADER_STAGE_ALL, 0, sizeof run.probe, &run.probe);
        vkCmdDraw(commands, run.vertices, 1, 0, 0);
        device.vkCmdEndRendering(commands);

        gpu::use(device, commands, target, gpu::Use::transfer_read);
        gpu::use(device, commands, readback, gpu::Use::transfer_write);
        vkCmdCopyImageToBuffer(commands, target.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, readback.handle,
                               1, &region);
        gpu::use(device, commands, readback, gpu::Use::host_read);
        return {};
    }));
    std::memcpy(pixels.values.data(), readback.bytes(), bytes);
    return pixels;
}

} // namespace tarn::test
