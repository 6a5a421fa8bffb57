// The buffers, images and queries behind a plan's ids.
#pragma once

#include "executors/vulkan/gpu/resources.hpp"
#include <memory>
#include <tarn/plan.hpp>
#include <vector>

namespace tarn::vulkan {

struct Stored {
    plan::Resource desc{};
    std::shared_ptr<gpu::Allocation> shared_memory{};
    gpu::Buffer buffer{};
    gpu::Image image{};
    gpu::Owned<VkQueryPool> queries{};
    std::vector<plan::ResourceId> sharers{}; // of its memory

    /// What Barriers knows of it.
    struct State {
        VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
        std::uint64_t plan = 0;  // the last that used it
        std::uint64_t batch = 0; // likewise
        plan::Use use = plan::Use::sampled;
        bool written = false; // in that batch
        bool on_compute_queue = false;
    } state{};

    [[nodiscard]] bool is_image() const { return image.handle != VK_NULL_HANDLE; }
    [[nodiscard]] VkImageLayout layout_for(plan::Use use) const;
};

class Store {
public:
    Store(const gpu::Device& device, const RendererDesc& desc) : device_(device), desc_(desc) {}

    Result<void> create(std::span<const plan::Resource> resources);
    void destroy(plan::ResourceId id) noexcept { stored_[id].reset(); }

    Stored& operator[](plan::ResourceId id) const { return *stored_[id]; }
    [[nodiscard]] VkBuffer buffer(const plan::ResourceUse& use) const;
    [[nodiscard]] VkImageView view(const plan::ResourceUse& use) const;

private:
    Result<std::unique_ptr<Stored>> make(const plan::Resource& resource) const;
    Result<void> give_memory(std::span<Stored* const> transients) const;

    const gpu::Device& device_;
    const RendererDesc& desc_;
    std::vector<std::unique_ptr<Stored>> stored_;
};

} // namespace tarn::vulkan
