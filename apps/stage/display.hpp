// From the finished linear frame to the pictures that the caller gets.
#pragma once

#include "executors/vulkan/gpu/pipelines.hpp"
#include "executors/vulkan/gpu/resources.hpp"
#include "stage/shaders/params.hpp"
#include "stage/stage.hpp"

namespace tarn::stage {

class Display {
public:
    static Result<Display> create(const gpu::Device& device);

    /// Tone-maps, averages the samples or else smooths the water's edges, dithers, and copies both pictures
    /// to the host.
    Result<void> record(VkCommandBuffer commands, gpu::Image& color, gpu::Image& depth_with_water,
                        gpu::Image& depth_without_water, const DisplayParams& params);

    /// Fills `display` and `linear`, once the commands have run.
    void read(Picture& picture) const;

private:
    const gpu::Device* device_ = nullptr;
    gpu::Layout layout_;
    gpu::DescriptorSets sets_;
    gpu::Pipeline tone_, edges_;
    gpu::Owned<VkSampler> nearest_, linear_;
    gpu::Image toned_, finished_;
    gpu::Buffer display_bytes_, linear_bytes_;
    int samples_ = 1;
};

} // namespace tarn::stage
