// A window's events, on their way to Dear ImGui's GLFW back end.
#pragma once

#include "host/window.hpp"

#include <deque>
#include <optional>

namespace tarn::host {

/// In GLFW's codes.
struct KeyEvent {
    int key = 0;   // a letter is the one on the key, whatever the layout
    int place = 0; // the key that lies there in the US layout
    int action = 0;
};

/// The back end of ImGui 1.86 looks at mouse and keys once a frame, and on a slow machine whole clicks would
/// pass between two. So events wait here, and it gets one a frame, at the place where it happened.
class GuiInput {
public:
    /// It needs a current ImGui context, which must outlast it.
    explicit GuiInput(const Window& window);
    GuiInput(const GuiInput&) = delete;
    GuiInput& operator=(const GuiInput&) = delete;
    ~GuiInput();

    [[nodiscard]] bool pending() const { return !events_.empty(); }

    /// Call it before ImGui::NewFrame. ImGui then measures in pixels.
    std::optional<KeyEvent> begin_frame();

    std::string dropped; // the path of a file, in UTF-8

private:
    struct Event {
        enum Kind : std::uint8_t { move, leave, wheel, button, key, letter, redraw } kind;
        glm::dvec2 amount{};
        int code = 0;
        int action = 0;
    };

    static void add(GLFWwindow* window, const Event& event);
    std::optional<KeyEvent> hand_over(const Event& event);

    GLFWwindow* window_;
    std::deque<Event> events_;
    std::optional<glm::dvec2> mouse_; // in the window's points
    std::array<bool, 3> buttons_{};
};

} // namespace tarn::host
