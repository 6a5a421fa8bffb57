// Buffers and images that remember their last use, so that naming the next one yields the barrier.
#pragma once

#include "executors/vulkan/gpu/device.hpp"

#include <cstddef>

namespace tarn::gpu {

enum class Use : std::uint8_t {
    none,
    transfer_read,
    transfer_write,
    sampled,       // in any shader
    storage_read,  // in any shader; also a uniform buffer
    storage_write, // read and written in a compute shader
    geometry,      // vertices, indices or indirect arguments, and read in any shader
    color_target,
    depth_target,
    host_read,
};

class Allocation {
public:
    Allocation() = default;
    Allocation(const Device& device, DeviceMemory memory, VkDeviceSize size);
    Allocation(Allocation&& other) noexcept { *this = std::move(other); }
    Allocation& operator=(Allocation&& other) noexcept;
    ~Allocation();

    const DeviceMemory* operator->() const { return &memory_; }

private:
    const Device* device_ = nullptr;
    DeviceMemory memory_{};
    VkDeviceSize size_ = 0;
};

/// The CPU writes `host` memory and reads `readback` memory, which is cached where the device allows.
enum class Memory : std::uint8_t { device, host, readback };

/// Where the compute queue has a family of its own, `both` lets it read without a transfer of ownership.
enum class Queues : std::uint8_t { one, both };

struct Buffer {
    /// Every buffer can be copied to and from. Host memory is mapped and coherent.
    static Result<Buffer> create(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage,
                                 Memory where, Queues queues = Queues::one);

    /// In two steps, for memory that it shares.
    static Result<Buffer> create_unbound(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage,
                                         Queues queues);
    [[nodiscard]] VkMemoryRequirements needs(const Device& device) const;
    Result<void> bind(const Device& device, VkDeviceMemory to, VkDeviceSize offset) const;

    [[nodiscard]] std::byte* bytes() const { return static_cast<std::byte*>(memory->mapped); }

    Allocation memory;
    Owned<VkBuffer> handle;
    VkDeviceSize size = 0;
    Use last_use = Use::none;
};

struct ImageDesc {
    VkFormat format = VK_FORMAT_UNDEFINED;
    std::uint32_t width = 1;
    std::uint32_t height = 1;
    VkImageUsageFlags usage = 0;
    std::uint32_t levels = 1;
    bool cube = false;
    std::uint32_t layers = 0; // of an array; 0 for a plain image
    Queues queues = Queues::one;
};

struct Image {
    static Result<Image> create(const Device& device, const ImageDesc& desc);

    /// In two steps, for memory that it shares.
    static Result<Image> create_unbound(const Device& device, const ImageDesc& desc);
    [[nodiscard]] VkMemoryRequirements needs(const Device& device) const;
    Result<void> bind(const Device& device, VkDeviceMemory to, VkDeviceSize offset);

    [[nodiscard]] VkImageSubresourceRange whole() const;
    [[nodiscard]] VkImageAspectFlags aspect() const;

    /// A 2D view of one level of one face, to draw into.
    [[nodiscard]] Result<Owned<VkImageView>> face_view(const Device& device, std::uint32_t face,
                                                       std::uint32_t level) const;

    Allocation memory;
    Owned<VkImage> handle;
    Owned<VkImageView> view; // of all levels and faces
    ImageDesc desc;
    Use last_use = Use::none;
};

/// Records the barrier between a resource's last use and `next`, if it needs one.
void use(const Device& device, VkCommandBuffer commands, Buffer& buffer, Use next);
void use(const Device& device, VkCommandBuffer commands, Image& image, Use next);

/// It reaches every mip level.
Result<Owned<VkSampler>> create_sampler(const Device& device, VkFilter filter,
                                        VkSamplerAddressMode edges = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE);

} // namespace tarn::gpu
