// Draws with a pair of shaders on a Vulkan device, and reads the pixels back.
#pragma once

#include "executors/vulkan/gpu/pipelines.hpp"
#include "executors/vulkan/gpu/resources.hpp"
#include "host/context.hpp"

#include <tarn/environment.hpp>

#include <glm/glm.hpp>

#include <map>
#include <memory>
#include <vector>

namespace tarn::test {

struct Pixels {
    int width = 0;
    int height = 0;
    std::vector<glm::vec4> values{};

    [[nodiscard]] glm::dvec4 at(int x, int y = 0) const { return values.at(y * width + x); }
};

/// The push constants of shaders/probe.glsl.
struct Probe {
    glm::vec4 a{};
    glm::vec4 b{};
    int mode = 0;
};

struct ShaderRun {
    gpu::Spirv vertex{};
    gpu::Spirv fragment{};
    std::uint32_t vertices = 3;
    int width = 1;
    int height = 1;
    Probe probe{};
    EnvironmentFrame frame{};
    ChunkSection section{};
    std::vector<Pixels> texture{{1, 1, {{}}}}; // by mip level; bound both clamped and repeating
};

/// A failure of Vulkan throws.
class ShaderBench {
public:
    ShaderBench();

    /// The target has 32-bit floats and starts at 0.
    Pixels draw(const ShaderRun& run);

private:
    gpu::Buffer host_buffer(const void* bytes, std::size_t size, VkBufferUsageFlags usage = 0) const;
    gpu::Image upload(VkCommandBuffer commands, const std::vector<Pixels>& levels,
                      std::vector<gpu::Buffer>& staging) const;
    VkPipeline pipeline_for(const ShaderRun& run);

    std::unique_ptr<host::Context> context_;
    const gpu::Device* device_;
    gpu::Layout layout_;
    std::map<std::pair<const void*, const void*>, gpu::Pipeline> pipelines_;
};

} // namespace tarn::test
