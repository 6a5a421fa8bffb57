// Runs plans on a host's Vulkan device.
#pragma once

#include "executors/vulkan/barriers.hpp"
#include "executors/vulkan/commands.hpp"
#include "executors/vulkan/descriptors.hpp"
#include "executors/vulkan/timers.hpp"

namespace tarn::vulkan {

class Executor final : public plan::Executor {
public:
    /// The device and `desc` must outlast it.
    Executor(const gpu::Device& device, const RendererDesc& desc, Programs programs);

    /// The frame `frames_in_flight` calls ago has finished.
    void begin_frame();

    /// Says where the next plans go. The three are the same unless the frame is split. `timers` may be null.
    void record_into(const SplitCommands& commands, Timers* timers = nullptr);

    [[nodiscard]] VkImageView view_of(plan::ResourceId image) const { return store_[image].image.view; }

    Result<void> create(std::span<const plan::Resource> resources) override {
        return store_.create(resources);
    }
    void destroy(plan::ResourceId resource) noexcept override { store_.destroy(resource); }
    Result<void> create(const plan::Pipeline& pipeline) override;
    Result<void> run(const plan::Plan& plan) override;
    std::span<const std::byte> contents(plan::ResourceId readback) override;

private:
    struct InFlight {
        Descriptors descriptors;
        std::vector<gpu::Buffer> staging{};
        std::optional<gpu::Buffer> spare{}; // from its last turn, if that staged only once
    };

    /// Made when first needed, by which time the planner has checked their number.
    std::span<InFlight> frames();
    Result<const gpu::Buffer*> stage(std::span<const plan::Step> steps);
    /// Opens and closes labels and timers, until so many have been. A pass has two.
    void mark_until(std::uint32_t count, const plan::Plan& plan, VkCommandBuffer commands);
    void record_part(const plan::Plan& plan, std::span<const plan::Step> steps, const VkDescriptorSet* sets,
                     Commands& commands);

    const gpu::Device& device_;
    std::uint32_t frames_in_flight_;
    Store store_;
    Programs programs_;
    Barriers barriers_;
    std::vector<InFlight> frames_;
    std::size_t frame_ = 0; // among those
    SplitCommands commands_{};
    Timers* timers_ = nullptr;
    std::uint32_t marks_ = 0;
};

} // namespace tarn::vulkan
