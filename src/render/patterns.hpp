// The repeating textures that Tarn makes for itself.
#pragma once

#include "executors/vulkan/gpu/resources.hpp"

namespace tarn::render {

inline constexpr std::uint32_t pattern_levels = 9;
inline constexpr std::size_t pattern_bytes =
    std::size_t{4} * water_texture_side * water_texture_side; // of level 0
inline constexpr std::size_t chain_bytes = (4 * pattern_bytes - 4) / 3;

/// Records the copy of every level of one pattern.
void copy_chain(const gpu::Device& device, VkCommandBuffer commands, const gpu::Buffer& from,
                VkDeviceSize offset, const gpu::Image& to, std::uint32_t layer = 0);

struct Patterns {
    static Result<Patterns> create(const gpu::Device& device);

    /// Records their upload. Keep `staging` until the GPU is done with it.
    void upload(const gpu::Device& device, VkCommandBuffer commands);

    gpu::Image foam;     // red: where it gathers first, spread evenly from 0 to 1
    gpu::Image algae;    // its albedo, and in alpha where it gathers first
    gpu::Image caustics; // red: an eighth of the sun's brightness under ripples
    gpu::Buffer staging; // the three, one after another
};

} // namespace tarn::render
