// From finished images to the pictures that a caller gets.
#pragma once

#include "executors/vulkan/gpu/resources.hpp"
#include "stage/stage.hpp"

namespace tarn::stage {

/// Records the copy of an image in `display_format` or `color_format` to the CPU.
Result<void> download(const gpu::Device& device, VkCommandBuffer commands, gpu::Image& image,
                      gpu::Buffer& buffer);

// These read what has been copied, once the commands have run.
RgbImage<std::uint8_t> read_display(const gpu::Buffer& buffer, const gpu::ImageDesc& desc);
RgbImage<float> read_linear(const gpu::Buffer& buffer, const gpu::ImageDesc& desc, int samples);
RgbImage<double> read_positions(const gpu::Buffer& buffer, const Shot& shot);

} // namespace tarn::stage
