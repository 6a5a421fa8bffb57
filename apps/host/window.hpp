// A window on the desktop, and its events.
#pragma once

#include "host/context.hpp"

#include <glm/glm.hpp>

struct GLFWwindow;

namespace tarn::host {

/// Fails where there is no display to open a window on.
Result<void> check_display();

/// Sizes are in units of the interface.
struct WindowDesc {
    glm::dvec2 size{};
    glm::dvec2 least_size{};
    double scale = 0; // pixels for each unit; 0 asks the display
};

/// There is one at a time.
class Window {
public:
    /// It is hidden at first, and no larger than the screen.
    static Result<std::unique_ptr<Window>> create(const WindowDesc& desc);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// For ContextDesc.
    [[nodiscard]] static Result<Presentation> presentation();
    [[nodiscard]] Result<VkSurfaceKHR> create_surface(VkInstance instance) const;

    [[nodiscard]] GLFWwindow* handle() const { return handle_; }
    [[nodiscard]] VkExtent2D pixels() const; // 0 while it is minimised
    [[nodiscard]] double scale() const;

    void show(bool shown) const;
    void set_title(const std::string& title);

    /// Whether the user has asked to close it since the last call.
    [[nodiscard]] bool take_close_request() const;

    /// Returns at the first event, at `wake` from any thread, or after so long.
    static void wait_for_events(double seconds);
    static void wake();

private:
    Window(GLFWwindow* handle, double scale) : handle_(handle), fixed_scale_(scale) {}

    GLFWwindow* handle_;
    double fixed_scale_;
    std::string title_;
};

} // namespace tarn::host
