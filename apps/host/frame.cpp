#include "host/frame.hpp"

#include <algorithm>
#include <array>

namespace tarn::host {
namespace {

constexpr VkDeviceSize alignment = 256; // the most that a device may ask for
constexpr VkDeviceSize least_scratch_bytes = 1U << 20U;
constexpr VkDeviceSize most_kept_bytes = 32U << 20U;
constexpr std::uint32_t sets_per_pool = 32;
constexpr std::uint32_t most_of_one_type = 8; // descriptors in a set

} // namespace

Result<BufferRange> Frame::allocate(std::size_t bytes) {
    const VkDeviceSize size = (std::max<VkDeviceSize>(bytes, 1) + alignment - 1) / alignment * alignment;
    if (scratch_used_ + size > scratch_.size) {
        const VkDeviceSize room =
            size + std::clamp(2 * scratch_.size, least_scratch_bytes, most_kept_bytes / 2);
        retire(scratch_);
        scratch_used_ = 0;
        TARN_ASSIGN(scratch_, gpu::Buffer::create(*device_, room,
                                                  VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                                      VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                                      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                                                  gpu::Memory::host));
    }
    const VkDeviceSize offset = std::exchange(scratch_used_, scratch_used_ + size);
    return BufferRange{scratch_.handle, offset, size, scratch_.bytes() + offset};
}

Result<VkDescriptorSet> Frame::allocate_set(const gpu::Layout& layout) {
    if (sets_used_ == sets_per_pool * pools_.size()) {
        constexpr std::uint32_t count = sets_per_pool * most_of_one_type;
        constexpr std::array<VkDescriptorPoolSize, 3> sizes{
            {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, count},
             {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count},
             {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, count}}};
        const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                              .maxSets = sets_per_pool,
                                              .poolSizeCount = sizes.size(),
                                              .pPoolSizes = sizes.data()};
        TARN_ASSIGN(auto pool, gpu::make(*device_, vkCreateDescriptorPool, vkDestroyDescriptorPool, info,
                                         "a descriptor pool"));
        pools_.push_back(std::move(pool));
    }
    VkDescriptorSetLayout set_layout = layout.set;
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                           pools_[sets_used_++ / sets_per_pool], 1, &set_layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    TARN_TRY(gpu::check(vkAllocateDescriptorSets(device_->handle, &info, &set), "a descriptor set"));
    return set;
}

Result<void> Frame::upload(std::span<const std::byte> texels, std::size_t texel_bytes, gpu::Image& image) {
    TARN_ASSIGN(const BufferRange range, write(texels));
    std::vector<VkBufferImageCopy> regions(image.desc.levels);
    VkDeviceSize offset = range.offset;
    for (std::uint32_t level = 0; level < regions.size(); ++level) {
        const VkExtent3D extent{std::max(image.desc.width >> level, 1U),
                                std::max(image.desc.height >> level, 1U), 1};
        regions[level] = {offset, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1}, {}, extent};
        offset += texel_bytes * extent.width * extent.height;
    }
    gpu::use(*device_, commands, image, gpu::Use::transfer_write);
    vkCmdCopyBufferToImage(commands, range.buffer, image.handle, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                           image.desc.levels, regions.data());
    gpu::use(*device_, commands, image, gpu::Use::sampled);
    return {};
}

Result<void> Frame::fit(gpu::Image& image, const gpu::ImageDesc& desc) {
    if (image.handle == VK_NULL_HANDLE || image.desc.width != desc.width ||
        image.desc.height != desc.height) {
        retire(image);
        TARN_ASSIGN(image, gpu::Image::create(*device_, desc));
    }
    return {};
}

void Frame::finish(double seconds) {
    for (const auto& action : std::exchange(actions_, {})) {
        action(seconds);
    }
    for (VkDescriptorPool pool : pools_) {
        vkResetDescriptorPool(device_->handle, pool, 0);
    }
    sets_used_ = 0;
    retired_.clear();
    scratch_used_ = 0;
    if (scratch_.size > most_kept_bytes) {
        scratch_ = {};
    }
}

} // namespace tarn::host
