#include "executors/vulkan/gpu/resources.hpp"

#include "core/try.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace tarn::gpu {
namespace {

struct Access {
    VkPipelineStageFlags2 stages = VK_PIPELINE_STAGE_2_NONE;
    VkAccessFlags2 access = VK_ACCESS_2_NONE;
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
    bool writes = false;
};

Access access_of(Use use) {
    constexpr VkPipelineStageFlags2 shaders = VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT |
                                              VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT |
                                              VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
    switch (use) {
    case Use::none:
        break;
    case Use::transfer_read:
        return {VK_PIPELINE_STAGE_2_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_READ_BIT,
                VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    case Use::transfer_write:
        return {VK_PIPELINE_STAGE_2_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_WRITE_BIT,
                VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, true};
    case Use::sampled:
        return {shaders, VK_ACCESS_2_SHADER_READ_BIT, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    case Use::storage_read:
        return {shaders, VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_UNIFORM_READ_BIT, VK_IMAGE_LAYOUT_GENERAL};
    case Use::storage_write:
        return {VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_WRITE_BIT, VK_IMAGE_LAYOUT_GENERAL, true};
    case Use::geometry:
        return {shaders | VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT | VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT,
                VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_VERTEX_ATTRIBUTE_READ_BIT |
                    VK_ACCESS_2_INDEX_READ_BIT | VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT};
    case Use::color_target:
        return {VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,
                VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, true};
    case Use::depth_target:
        return {VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
                VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT |
                    VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
                VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL, true};
    case Use::host_read:
        return {VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT, VK_IMAGE_LAYOUT_GENERAL};
    }
    return {};
}

Result<Owned<VkImageView>> create_view(const Device& device, const Image& image, VkImageViewType type,
                                       const VkImageSubresourceRange& range) {
    const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = image.handle,
                                     .viewType = type,
                                     .format = image.desc.format,
                                     .subresourceRange = range};
    return make(device, device.vkCreateImageView, device.vkDestroyImageView, info, "an image view");
}

std::uint32_t layers_of(const ImageDesc& desc) {
    return desc.cube ? 6 : std::max(desc.layers, 1U);
}

struct Barrier {
    Access before, after;
};

void record(const Device& device, VkCommandBuffer commands, const Buffer& buffer, const Barrier& between) {
    const VkBufferMemoryBarrier2 barrier{.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2,
                                         .srcStageMask = between.before.stages,
                                         .srcAccessMask = between.before.access,
                                         .dstStageMask = between.after.stages,
                                         .dstAccessMask = between.after.access,
                                         .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                         .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                         .buffer = buffer.handle,
                                         .size = VK_WHOLE_SIZE};
    const VkDependencyInfo info{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                .bufferMemoryBarrierCount = 1,
                                .pBufferMemoryBarriers = &barrier};
    device.vkCmdPipelineBarrier2(commands, &info);
}

void record(const Device& device, VkCommandBuffer commands, const Image& image, const Barrier& between) {
    const VkImageMemoryBarrier2 barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                        .srcStageMask = between.before.stages,
                                        .srcAccessMask = between.before.access,
                                        .dstStageMask = between.after.stages,
                                        .dstAccessMask = between.after.access,
                                        .oldLayout = between.before.layout,
                                        .newLayout = between.after.layout,
                                        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .image = image.handle,
                                        .subresourceRange = image.whole()};
    const VkDependencyInfo info{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                .imageMemoryBarrierCount = 1,
                                .pImageMemoryBarriers = &barrier};
    device.vkCmdPipelineBarrier2(commands, &info);
}

VkMemoryPropertyFlags properties_of(const Device& device, const VkMemoryRequirements& needs, Memory where) {
    constexpr VkMemoryPropertyFlags mapped =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    constexpr VkMemoryPropertyFlags cached = mapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    if (where == Memory::device) {
        return VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    }
    const VkPhysicalDeviceMemoryProperties& offered = device.memory_properties;
    for (std::uint32_t type = 0; where == Memory::readback && type < offered.memoryTypeCount; ++type) {
        if ((needs.memoryTypeBits >> type & 1U) != 0 &&
            (offered.memoryTypes[type].propertyFlags & cached) == cached) {
            return cached;
        }
    }
    return mapped;
}

/// `families` must outlast the call that reads `info`.
template <class Info>
void share(const Device& device, Queues queues, std::array<std::uint32_t, 2>& families, Info& info) {
    if (queues == Queues::both && device.has_two_families()) {
        families = {device.host.graphics_family, device.host.compute_family};
        info.sharingMode = VK_SHARING_MODE_CONCURRENT;
        info.queueFamilyIndexCount = 2;
        info.pQueueFamilyIndices = families.data();
    }
}

} // namespace

Allocation::Allocation(const Device& device, DeviceMemory memory, VkDeviceSize size)
    : device_(&device), memory_(memory), size_(size) {
    device.held_bytes += size;
}

Allocation& Allocation::operator=(Allocation&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(memory_, other.memory_);
    std::swap(size_, other.size_);
    return *this;
}

Allocation::~Allocation() {
    if (device_ != nullptr) {
        device_->held_bytes -= size_;
        device_->release(memory_);
    }
}

Result<Buffer> Buffer::create_unbound(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage,
                                      Queues queues) {
    Buffer buffer;
    buffer.size = std::max<VkDeviceSize>(size, 16);
    VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                            .size = buffer.size,
                            .usage =
                                usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    std::array<std::uint32_t, 2> families{};
    share(device, queues, families, info);
    TARN_ASSIGN(buffer.handle, make(device, device.vkCreateBuffer, device.vkDestroyBuffer, info, "a buffer"));
    return buffer;
}

VkMemoryRequirements Buffer::needs(const Device& device) const {
    VkMemoryRequirements found{};
    device.vkGetBufferMemoryRequirements(device.handle, handle, &found);
    return found;
}

Result<void> Buffer::bind(const Device& device, VkDeviceMemory to, VkDeviceSize offset) const {
    return check(device.vkBindBufferMemory(device.handle, handle, to, offset), "a buffer's memory");
}

Result<Buffer> Buffer::create(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage, Memory where,
                              Queues queues) {
    TARN_ASSIGN(Buffer buffer, create_unbound(device, size, usage, queues));
    const VkMemoryRequirements needs = buffer.needs(device);
    TARN_ASSIGN(const DeviceMemory memory, device.allocate(needs, properties_of(device, needs, where)));
    buffer.memory = Allocation(device, memory, needs.size);
    TARN_TRY(buffer.bind(device, memory.memory, memory.offset));
    return buffer;
}

Result<Image> Image::create_unbound(const Device& device, const ImageDesc& desc) {
    const std::uint32_t most = device.properties.limits.maxImageDimension2D;
    if (desc.width > most || desc.height > most) {
        return Error{fmt::format("an image of {}x{} is past this device's limit of {} a side", desc.width,
                                 desc.height, most)};
    }
    Image image;
    image.desc = desc;
    VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                           .flags = desc.cube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0U,
                           .imageType = VK_IMAGE_TYPE_2D,
                           .format = desc.format,
                           .extent = {desc.width, desc.height, 1},
                           .mipLevels = desc.levels,
                           .arrayLayers = layers_of(desc),
                           .samples = VK_SAMPLE_COUNT_1_BIT,
                           .usage = desc.usage};
    std::array<std::uint32_t, 2> families{};
    share(device, desc.queues, families, info);
    TARN_ASSIGN(image.handle, make(device, device.vkCreateImage, device.vkDestroyImage, info, "an image"));
    return image;
}

VkMemoryRequirements Image::needs(const Device& device) const {
    VkMemoryRequirements found{};
    device.vkGetImageMemoryRequirements(device.handle, handle, &found);
    return found;
}

Result<void> Image::bind(const Device& device, VkDeviceMemory to, VkDeviceSize offset) {
    TARN_TRY(check(device.vkBindImageMemory(device.handle, handle, to, offset), "an image's memory"));
    const VkImageViewType type = desc.cube         ? VK_IMAGE_VIEW_TYPE_CUBE
                                 : desc.layers > 0 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY
                                                   : VK_IMAGE_VIEW_TYPE_2D;
    TARN_ASSIGN(view, create_view(device, *this, type, whole()));
    return {};
}

Result<Image> Image::create(const Device& device, const ImageDesc& desc) {
    TARN_ASSIGN(Image image, create_unbound(device, desc));
    const VkMemoryRequirements needs = image.needs(device);
    TARN_ASSIGN(const DeviceMemory memory, device.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT));
    image.memory = Allocation(device, memory, needs.size);
    TARN_TRY(image.bind(device, memory.memory, memory.offset));
    return image;
}

VkImageSubresourceRange Image::whole() const {
    return {aspect(), 0, desc.levels, 0, layers_of(desc)};
}

VkImageAspectFlags Image::aspect() const {
    const bool depth = desc.format == VK_FORMAT_D32_SFLOAT || desc.format == VK_FORMAT_D16_UNORM;
    return depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

Result<Owned<VkImageView>> Image::face_view(const Device& device, std::uint32_t face,
                                            std::uint32_t level) const {
    return create_view(device, *this, VK_IMAGE_VIEW_TYPE_2D, {aspect(), level, 1, face, 1});
}

void use(const Device& device, VkCommandBuffer commands, Buffer& buffer, Use next) {
    const Use last = std::exchange(buffer.last_use, next);
    const Access after = access_of(next);
    if (last != Use::none && (last != next || after.writes)) {
        record(device, commands, buffer, {access_of(last), after});
    }
}

void use(const Device& device, VkCommandBuffer commands, Image& image, Use next) {
    const Use last = std::exchange(image.last_use, next);
    const Access after = access_of(next);
    if (last != next || after.writes) {
        record(device, commands, image, {access_of(last), after});
    }
}

Result<Owned<VkSampler>> create_sampler(const Device& device, VkFilter filter, VkSamplerAddressMode edges) {
    const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .magFilter = filter,
                                   .minFilter = filter,
                                   .mipmapMode = filter == VK_FILTER_LINEAR ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                                            : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                                   .addressModeU = edges,
                                   .addressModeV = edges,
                                   .addressModeW = edges,
                                   .maxLod = VK_LOD_CLAMP_NONE};
    return make(device, device.vkCreateSampler, device.vkDestroySampler, info, "a sampler");
}

} // namespace tarn::gpu
