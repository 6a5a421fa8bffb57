// The frame as a table. A row says what its pass touches; the barriers and the timers follow from that.
#pragma once

#include "render/view_resources.hpp"

#include <string_view>
#include <vector>

namespace tarn::render {

struct PassContext {
    const gpu::Device& device;
    VkCommandBuffer commands;
    VkPipelineLayout layout;
    const ViewDesc& desc;
    ViewResources& view;
    const WorldResources& world;
    const ViewFrame& frame;
    const Uniforms& uniforms;
    const Snapshot& snapshot;
};

template <class Resource>
struct Touch {
    Resource ViewResources::* resource;
    gpu::Use use;
};

struct Pass {
    std::string_view name; // rows that follow each other under one name are timed as one
    Tessellation only_with = Tessellation::automatic;
    gpu::Spirv compute{};
    gpu::GraphicsDesc graphics{};
    std::vector<Touch<gpu::Buffer>> buffers{};
    std::vector<Touch<gpu::Image>> images{};
    void (*record)(const PassContext&) = nullptr;
};

std::vector<Pass> pass_table(const RendererDesc& desc);

} // namespace tarn::render
