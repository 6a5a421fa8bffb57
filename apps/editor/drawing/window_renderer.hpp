// Draws the window: the picture, the guides over it, and the panels.
#pragma once

#include "editor/guides.hpp"
#include "host/gui_renderer.hpp"

namespace tarn::editor {

struct WindowContents {
    std::span<gpu::Image* const> picture{}; // its layers, of which there is at least one
    const Overlay* overlay = nullptr;
    std::span<ImDrawList*> panels{};
    const ImDrawList* dialog = nullptr; // among the panels; what comes before it is blurred
    bool new_font = false;
    Lens lens{};
    double scale = 1;
    double time_s = 0;
};

class WindowRenderer {
public:
    static Result<WindowRenderer> create(const host::Context& context, VkFormat format);

    Result<void> record(host::Frame& frame, const host::Screen& screen, const WindowContents& contents);

private:
    Result<void> bind(host::Frame& frame, const host::BufferRange& blocks, gpu::Image& image) const;
    void push(const host::Frame& frame, glm::vec4 values) const;
    Result<void> draw_view(host::Frame& frame, const host::Screen& screen, const host::BufferRange& blocks,
                           const WindowContents& contents) const;
    Result<void> blur(host::Frame& frame, const host::BufferRange& blocks, gpu::Image& from,
                      const host::Screen& to, glm::vec2 axis) const;

    VkFormat format_ = VK_FORMAT_UNDEFINED;
    std::unique_ptr<host::GuiRenderer> gui_;
    gpu::Layout layout_;
    gpu::Pipeline picture_, lines_, sheen_, blur_;
    gpu::Owned<VkSampler> sampler_;
    gpu::Image unblurred_, half_blurred_;
};

} // namespace tarn::editor
