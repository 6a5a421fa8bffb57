#include "editor/window.hpp"

#include "editor/editor.hpp"
#include "host/gui_input.hpp"
#include "host/swapchain.hpp"
#include "io/files.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <set>

namespace tarn::editor {
namespace {

constexpr glm::dvec2 usual_size{1360, 820}; // in units of the interface
constexpr glm::dvec2 least_size{640, 400};
constexpr double frame_s = 1.0 / 60;
constexpr double poll_s = 0.005; // for the picture's work on the GPU and on other threads
constexpr double idle_s = 0.2;
constexpr int settling_frames = 3; // that ImGui takes to lay out what an event has changed

/// Turns key events into commands and steering.
class Keys {
public:
    /// To the right, up and ahead.
    [[nodiscard]] glm::dvec3 way() const {
        const auto axis = [&](int less, int more) {
            return (steering_.contains(more) ? 1 : 0) - (steering_.contains(less) ? 1 : 0);
        };
        return {axis(GLFW_KEY_A, GLFW_KEY_D), axis(GLFW_KEY_Q, GLFW_KEY_E), axis(GLFW_KEY_S, GLFW_KEY_W)};
    }

    std::optional<KeyPress> take(const host::KeyEvent& event) {
        const ImGuiIO& io = ImGui::GetIO();
        const int key = event.key;
        const bool control = io.KeyCtrl || io.KeySuper;
        if (event.action == GLFW_RELEASE) {
            steering_.erase(event.place);
            return std::nullopt;
        }
        if (event.action == GLFW_PRESS && !control && !io.WantTextInput) {
            steering_.insert(event.place);
        }
        if (event.action == GLFW_REPEAT && !(control && (key == 'Z' || key == 'Y'))) {
            return std::nullopt;
        }
        constexpr std::pair<int, Key> named[] = {
            {GLFW_KEY_ENTER, Key::enter},   {GLFW_KEY_KP_ENTER, Key::enter},
            {GLFW_KEY_ESCAPE, Key::escape}, {GLFW_KEY_BACKSPACE, Key::backspace},
            {GLFW_KEY_DELETE, Key::erase},  {GLFW_KEY_HOME, Key::home},
            {GLFW_KEY_F1, Key::help},       {GLFW_KEY_F12, Key::screenshot}};
        if (const auto* found = std::ranges::find(named, key, &std::pair<int, Key>::first);
            found != std::end(named)) {
            return KeyPress{found->second};
        }
        return key < 128 ? std::optional(KeyPress{static_cast<char>(key), control, control && io.KeyShift})
                         : std::nullopt;
    }

private:
    std::set<int> steering_;
};

Result<void> run(Editor& editor, host::Window& window, host::Swapchain& swapchain) {
    host::GuiInput input(window);
    Keys keys;
    const Session& session = editor.session();
    double last_s = glfwGetTime();
    double drawn_s = last_s;
    double shown_s = last_s;
    bool visible = true;
    for (int owed = settling_frames; !session.finished;) {
        const bool moves = keys.way() != glm::dvec3(0) || session.navigator.gliding() || editor.playing();
        host::Window::wait_for_events(input.pending()         ? 0
                                      : !visible              ? idle_s
                                      : owed > 0 || moves     ? drawn_s + frame_s - glfwGetTime()
                                      : editor.picture().busy ? poll_s
                                                              : idle_s);
        const double now_s = glfwGetTime();
        const bool closing = !input.pending() && window.take_close_request();
        if (closing) {
            editor.quit();
        }
        const bool news = editor.update(std::clamp(now_s - std::exchange(last_s, now_s), 1e-4, 0.5));
        owed = input.pending() || closing || moves || news ? settling_frames : owed;
        if (owed > 0) {
            const std::optional<host::KeyEvent> event = input.begin_frame();
            const std::optional<KeyPress> key = event ? keys.take(*event) : std::nullopt;
            const VkExtent2D size = window.pixels();
            visible = size.width > 0 && size.height > 0;
            if (!visible) {
                continue;
            }
            editor.think(
                {key, keys.way(), io::path_from_utf8(std::exchange(input.dropped, {})), window.scale()},
                now_s);
            window.set_title(editor.title());
            // Events that have piled up are worked off before any more is drawn.
            if (input.pending() && now_s < shown_s + idle_s) {
                continue;
            }
            TARN_ASSIGN(const bool changed, editor.update_picture(now_s));
            TARN_ASSIGN(const bool shown,
                        swapchain.present(size, [&](host::Frame& frame, const host::Screen& screen) {
                            return editor.record(frame, screen, now_s);
                        }));
            owed = shown ? std::max(owed - 1, changed ? 1 : 0) : settling_frames;
            drawn_s = now_s;
            shown_s = glfwGetTime();
        } else {
            TARN_ASSIGN(const bool changed, editor.update_picture(now_s));
            owed = changed ? 1 : 0;
        }
    }
    return {};
}

} // namespace

Result<void> run_window(Document document, WindowDesc desc) {
    TARN_ASSIGN(const auto window, host::Window::create({usual_size, least_size, desc.scale}));
    TARN_ASSIGN(auto presentation, host::Window::presentation());
    TARN_ASSIGN(const auto context, host::Context::create({.device = desc.device,
                                                           .validate = desc.validate,
                                                           .presentation = std::move(presentation)}));
    TARN_ASSIGN(auto swapchain, host::Swapchain::create(*context, *window));
    desc.services.wake = host::Window::wake;
    TARN_ASSIGN(const auto editor,
                Editor::create(*context, swapchain->format(), std::move(document), desc.services));
    window->show(true);
    Result<void> outcome = run(*editor, *window, *swapchain);
    window->show(false); // the device may still be in a slow frame
    swapchain.reset();
    return outcome;
}

} // namespace tarn::editor
