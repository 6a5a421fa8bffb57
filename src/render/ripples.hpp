// The ripples' simulation on the GPU, and its way back to the CPU.
#pragma once

#include "render/view_resources.hpp"

#include <optional>

namespace tarn::render {

Result<void> check_ripple_desc(const RippleDesc& desc);

class Ripples {
public:
    static Result<Ripples> create(const gpu::Device& device, const RendererDesc& desc);

    /// Records the steps that are due by `time_s`. Once in a frame.
    void record(VkCommandBuffer commands, const WorldCache& world, const Samplers& samplers,
                const Stirring& stirring, double time_s, std::uint64_t frame);

    /// Takes over what the frame that used this one's slot read back. That frame has finished.
    void collect(std::uint64_t frame);

    [[nodiscard]] const std::shared_ptr<const RippleSquare>& readback() const { return readback_; }
    [[nodiscard]] VkImageView image() const { return image_.view; }

    /// Tells a view where the ripples are, and which splashes it can see.
    void describe(double time_s, Uniforms& uniforms) const;

private:
    enum Kernel : std::uint8_t { sources, travel, banks, publish, materials, read, kernel_count };
    struct Slot {
        gpu::Buffer buffer;
        std::optional<RippleSquare> awaited{}; // without its texels
    };

    void bind(VkCommandBuffer commands, const WorldResources& world, const Samplers& samplers,
              std::size_t slot);
    void run(VkCommandBuffer commands, Kernel kernel, std::uint32_t groups_x, std::uint32_t groups_y = 1);
    void take_steps(VkCommandBuffer commands, RippleStep& tick, std::int64_t first, std::int64_t last,
                    double time_s);

    const gpu::Device* device_ = nullptr;
    RippleDesc desc_;
    gpu::Layout layout_;
    gpu::DescriptorSets sets_;
    std::array<gpu::Pipeline, kernel_count> pipelines_;
    gpu::Buffer uniforms_, state_, work_;
    gpu::Image materials_, image_;
    std::vector<Slot> slots_; // one for each frame in flight
    Splashes splashes_;
    std::optional<std::int64_t> last_step_; // step n ends at n × step_s
    glm::dvec2 first_cell_{};               // of the square, counted from the world's origin
    std::shared_ptr<const RippleSquare> readback_;
    std::array<std::shared_ptr<RippleSquare>, 4> recycled_; // each is filled again once nobody else holds it
};

} // namespace tarn::render
