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

void succeed(VkResult result, const char* what) {
    made(gpu::check(result, what));
}

VkBufferImageCopy whole_level(const Pixels& pixels, std::uint32_t level) {
    return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
            .imageExtent = {static_cast<std::uint32_t>(pixels.width),
                            static_cast<std::uint32_t>(pixels.height), 1}};
}

gpu::Owned<VkSampler> repeating_sampler(const gpu::Device& device) {
    const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .magFilter = VK_FILTER_LINEAR,
                                   .minFilter = VK_FILTER_LINEAR,
                                   .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                   .addressModeU = VK_SAMPLER_ADDRESS_MODE_REPEAT,
                                   .addressModeV = VK_SAMPLER_ADDRESS_MODE_REPEAT,
                                   .maxLod = VK_LOD_CLAMP_NONE};
    return made(gpu::make(device, device.vkCreateSampler, device.vkDestroySampler, info, "a sampler"));
}

} // namespace

/// The first device, and its first queue family, which draws on every driver in use.
void ShaderBench::open_device() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instance{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                        .pApplicationInfo = &application};
    host_.get_instance_proc_addr = vkGetInstanceProcAddr;
    succeed(vkCreateInstance(&instance, nullptr, &host_.instance), "an instance");
    std::uint32_t count = 1;
    succeed(vkEnumeratePhysicalDevices(host_.instance, &count, &host_.physical_device),
            "the list of devices");
    if (count == 0) {
        throw std::runtime_error("no Vulkan device; install mesa-vulkan-drivers");
    }
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const VkPhysicalDeviceVulkan13Features features{.sType =
                                                        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                    .synchronization2 = VK_TRUE,
                                                    .dynamicRendering = VK_TRUE};
    const VkDeviceCreateInfo device{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                    .pNext = &features,
                                    .queueCreateInfoCount = 1,
                                    .pQueueCreateInfos = &queue};
    succeed(vkCreateDevice(host_.physical_device, &device, nullptr, &host_.device), "a device");
    vkGetDeviceQueue(host_.device, 0, 0, &queue_);
    device_ = made(gpu::Device::create(host_));
}

ShaderBench::ShaderBench() {
    open_device();
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    succeed(vkCreateCommandPool(host_.device, &pool, nullptr, &pool_), "a command pool");
    const VkCommandBufferAllocateInfo commands{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               .commandPool = pool_,
                                               .commandBufferCount = 1};
    succeed(vkAllocateCommandBuffers(host_.device, &commands, &commands_), "a command buffer");
    std::vector types(CLAMPED_BINDING, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    types.resize(REPEATED_BINDING + 1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    layout_ = made(gpu::Layout::create(*device_, types, sizeof(Probe)));
}

ShaderBench::~ShaderBench() {
    pipelines_.clear();
    layout_ = {};
    vkDestroyCommandPool(host_.device, pool_, nullptr);
    vkDestroyDevice(host_.device, nullptr);
    vkDestroyInstance(host_.instance, nullptr);
}

gpu::Buffer ShaderBench::host_buffer(const void* bytes, std::size_t size, VkBufferUsageFlags usage) const {
    gpu::Buffer buffer = made(gpu::Buffer::create(*device_, size, usage, gpu::Memory::host));
    std::memcpy(buffer.bytes(), bytes, size);
    return buffer;
}

gpu::Image ShaderBench::upload(const std::vector<Pixels>& levels, std::vector<gpu::Buffer>& staging) const {
    const VkExtent3D size = whole_level(levels.front(), 0).imageExtent;
    gpu::Image image =
        made(gpu::Image::create(*device_, {pixel_format, size.width, size.height,
                                           VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                           static_cast<std::uint32_t>(levels.size())}));
    gpu::use(*device_, commands_, image, gpu::Use::transfer_write);
    for (std::uint32_t level = 0; level < levels.size(); ++level) {
        const auto& values = levels[level].values;
        staging.push_back(host_buffer(values.data(), values.size() * sizeof(glm::vec4)));
        const VkBufferImageCopy region = whole_level(levels[level], level);
        vkCmdCopyBufferToImage(commands_, staging.back().handle, image.handle,
                               VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
    }
    gpu::use(*device_, commands_, image, gpu::Use::sampled);
    return image;
}

VkPipeline ShaderBench::pipeline_for(const ShaderRun& run) {
    gpu::Pipeline& pipeline = pipelines_[{run.vertex.data(), run.fragment.data()}];
    if (pipeline == VK_NULL_HANDLE) {
        pipeline = made(gpu::create_graphics(*device_, layout_, {run.vertex, run.fragment, {pixel_format}}));
    }
    return pipeline;
}

void ShaderBench::submit() const {
    succeed(vkEndCommandBuffer(commands_), "recording");
    const VkSubmitInfo info{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
    succeed(vkQueueSubmit(queue_, 1, &info, VK_NULL_HANDLE), "a submission");
    succeed(vkQueueWaitIdle(queue_), "waiting");
}

Pixels ShaderBench::draw(const ShaderRun& run) {
    const gpu::Device& device = *device_;
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    succeed(vkBeginCommandBuffer(commands_, &begin), "recording");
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
    const gpu::Image texture = upload(run.texture, buffers);
    const auto clamping = made(gpu::create_sampler(device, VK_FILTER_LINEAR));
    const auto repeating = repeating_sampler(device);
    gpu::write_image(device, set, CLAMPED_BINDING, texture.view, clamping);
    gpu::write_image(device, set, REPEATED_BINDING, texture.view, repeating);

    Pixels pixels{run.width, run.height, std::vector<glm::vec4>(run.width * run.height)};
    const VkBufferImageCopy region = whole_level(pixels, 0);
    const VkExtent2D size{region.imageExtent.width, region.imageExtent.height};
    gpu::Image target = made(
        gpu::Image::create(device, {pixel_format, size.width, size.height,
                                    VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT}));
    gpu::use(device, commands_, target, gpu::Use::color_target);
    gpu::begin_rendering(device, commands_, size, {{target.view, VkClearValue{}}});
    vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_for(run));
    vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_.pipeline, 0, 1, &set, 0,
                            nullptr);
    vkCmdPushConstants(commands_, layout_.pipeline, VK_SHADER_STAGE_ALL, 0, sizeof run.probe, &run.probe);
    vkCmdDraw(commands_, run.vertices, 1, 0, 0);
    vkCmdEndRendering(commands_);

    const std::size_t bytes = pixels.values.size() * sizeof(glm::vec4);
    gpu::Buffer readback = host_buffer(pixels.values.data(), bytes);
    gpu::use(device, commands_, target, gpu::Use::transfer_read);
    gpu::use(device, commands_, readback, gpu::Use::transfer_write);
    vkCmdCopyImageToBuffer(commands_, target.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, readback.handle, 1,
                           &region);
    gpu::use(device, commands_, readback, gpu::Use::host_read);
    submit();
    std::memcpy(pixels.values.data(), readback.bytes(), bytes);
    return pixels;
}

} // namespace tarn::test
