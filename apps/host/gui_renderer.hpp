// Dear ImGui's Vulkan back end, and the render pass that it needs.
#pragma once

#include "host/context.hpp"
#include "host/frame.hpp"

struct ImDrawList;

namespace tarn::host {

/// It needs a current ImGui context, which must outlast it, and its frames must finish before it goes.
class GuiRenderer {
public:
    static Result<std::unique_ptr<GuiRenderer>> create(const Context& context, VkFormat format);
    GuiRenderer(const GuiRenderer&) = delete;
    GuiRenderer& operator=(const GuiRenderer&) = delete;
    ~GuiRenderer();

    /// Call it before the first `draw`, and when the atlas has changed. That waits for earlier frames.
    Result<void> upload_font(const Frame& frame);

    /// Over what the screen holds, and at most twice in a frame.
    Result<void> draw(Frame& frame, const Screen& screen, std::span<ImDrawList*> lists) const;

private:
    explicit GuiRenderer(const Context& context) : context_(&context) {}

    const Context* context_;
    gpu::Owned<VkRenderPass> pass_;
    gpu::Owned<VkDescriptorPool> pool_; // null until the back end has started
};

} // namespace tarn::host
