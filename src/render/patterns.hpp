// The repeating textures that Tarn makes for itself.
#pragma once

#include "gpu/resources.hpp"

namespace tarn::render {

struct Patterns {
    static Result<Patterns> create(const gpu::Device& device);

    /// Records their upload. Keep `staging` until the GPU is done with it.
    void upload(const gpu::Device& device, VkCommandBuffer commands);

    gpu::Image foam;     // red: where it gathers first, spread evenly from 0 to 1
    gpu::Image algae;    // its albedo, and in alpha where it gathers first
    gpu::Image caustics; // red: an eighth of the sun's brightness under ripples
    gpu::Buffer staging;
};

} // namespace tarn::render
