// The commands of one frame, and what must last until they have run.
#pragma once

#include "executors/vulkan/gpu/pipelines.hpp"
#include "executors/vulkan/gpu/resources.hpp"

#include <cstring>
#include <functional>
#include <span>

namespace tarn::host {

/// A part of a buffer. `bytes` is null unless the CPU may write it.
struct BufferRange {
    VkBuffer buffer = VK_NULL_HANDLE;
    VkDeviceSize offset = 0;
    VkDeviceSize size = 0;
    std::byte* bytes = nullptr;
};

/// A colour attachment.
struct Screen {
    VkImageView view = VK_NULL_HANDLE;
    VkExtent2D size{};
};

/// Whoever records takes from here all that differs between frames, and so need not know how many are in
/// flight. It serves again after `finish`.
class Frame {
public:
    explicit Frame(const gpu::Device& device) : device_(&device) {}

    [[nodiscard]] const gpu::Device& device() const { return *device_; }

    /// Room for the CPU to fill, which the GPU may copy or read as vertices, uniforms or storage.
    Result<BufferRange> allocate(std::size_t bytes);

    template <class Item>
    Result<BufferRange> write(std::span<const Item> items) {
        TARN_ASSIGN(const BufferRange range, allocate(items.size_bytes()));
        if (!items.empty()) {
            std::memcpy(range.bytes, items.data(), items.size_bytes());
        }
        return range;
    }

    /// Of uniform buffers, storage buffers and sampled images.
    Result<VkDescriptorSet> allocate_set(const gpu::Layout& layout);

    /// Fills an image's levels, largest first, and leaves it ready to sample.
    Result<void> upload(std::span<const std::byte> texels, std::size_t texel_bytes, gpu::Image& image);

    /// Makes `image` anew unless it already has this size.
    Result<void> fit(gpu::Image& image, const gpu::ImageDesc& desc);

    /// Takes what this frame or earlier ones of its queue may still use, and destroys it after them.
    template <class Resource>
    void retire(Resource& resource) {
        retired_.push_back(std::make_shared<Resource>(std::exchange(resource, {})));
    }

    /// `action` is told how long the GPU took, or 0 where that is unknown.
    void when_finished(std::function<void(double seconds)> action) { actions_.push_back(std::move(action)); }

    /// Call it once the commands have run.
    void finish(double seconds = 0);

    VkCommandBuffer commands = VK_NULL_HANDLE;

private:
    const gpu::Device* device_;
    gpu::Buffer scratch_;
    VkDeviceSize scratch_used_ = 0;
    std::vector<gpu::Owned<VkDescriptorPool>> pools_;
    std::size_t sets_used_ = 0;
    std::vector<std::shared_ptr<void>> retired_;
    std::vector<std::function<void(double)>> actions_;
};

} // namespace tarn::host
