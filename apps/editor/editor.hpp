// The editor's frames, from input to commands. It needs a device, and no window.
#pragma once

#include "editor/drawing/live_picture.hpp"
#include "editor/drawing/window_renderer.hpp"
#include "editor/fonts.hpp"
#include "editor/panels.hpp"

namespace tarn::editor {

/// What a frame gets beside the mouse, the size and the step of time, which are in ImGuiIO.
struct Controls {
    std::optional<KeyPress> key{};
    glm::dvec3 way{}; // to the right, up and ahead
    std::filesystem::path dropped{};
    double scale = 1; // pixels for each unit of the interface
};

/// For each frame call `update`, `think`, `update_picture` and `record`. While nothing is new, the first and
/// the third will do.
class Editor {
public:
    /// It makes ImGui's context. The Vulkan context must outlast it, and its frames must finish before it
    /// goes.
    static Result<std::unique_ptr<Editor>> create(host::Context& context, VkFormat format, Document document,
                                                  const Services& services);

    /// Takes in what other threads and programs have done. True if there is something new to show.
    bool update(double seconds);

    /// One frame of the interface.
    void think(const Controls& controls, double now_s);

    /// True if there is something new to show.
    Result<bool> update_picture(double now_s);

    Result<void> record(host::Frame& frame, const host::Screen& screen, double now_s);

    /// Asks first, if there are unsaved edits.
    void quit();

    [[nodiscard]] Session& session() { return session_; }
    [[nodiscard]] const PictureStatus& picture() const { return picture_->status(); }
    [[nodiscard]] bool playing() const;
    [[nodiscard]] std::string title() const;

private:
    Editor(Document document, const Services& services, std::unique_ptr<LivePicture> picture);

    void ask_for_picture(double now_s);
    void save_screenshot();
    void log_view();

    std::unique_ptr<ImGuiContext, decltype(&ImGui::DestroyContext)> gui_;
    Fonts fonts_;
    bool new_font_ = false;
    Session session_;
    Tools tools_{session_};
    std::unique_ptr<LivePicture> picture_;
    PanelState ui_{session_, tools_, picture_->status()};
    Dialogs dialogs_;
    Overlay overlay_;
    WindowRenderer renderer_;
    bool laid_out_ = false;
    Lens logged_lens_;
    std::string logged_controls_;
    std::uint64_t logged_picture_ = 0;
};

} // namespace tarn::editor
