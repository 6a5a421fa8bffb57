#include "host/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <algorithm>

namespace tarn::host {
namespace {

Error glfw_error(std::string_view what, std::string_view way_out) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    return {fmt::format("{} ({}); {}", what, cause != nullptr ? cause : "no cause given", way_out)};
}

} // namespace

Result<void> check_display() {
    if (glfwInit() == GLFW_FALSE) {
        return glfw_error("there is no display to open a window on",
                          "`tarn init` and `tarn render` need none");
    }
    return {};
}

Result<std::unique_ptr<Window>> Window::create(const WindowDesc& desc) {
    TARN_TRY(check_display());
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glm::ivec2 points(desc.least_size);
    GLFWwindow* handle = glfwCreateWindow(points.x, points.y, "Tarn", nullptr, nullptr);
    if (handle == nullptr) {
        return glfw_error("the window cannot be opened", "check the display");
    }
    std::unique_ptr<Window> window(new Window(handle, desc.scale));
    glfwGetWindowSize(handle, &points.x, &points.y);
    const double points_a_unit = window->scale() * points.x / std::max(window->pixels().width, 1U);
    glm::ivec2 size(desc.size * points_a_unit);
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        glm::ivec2 room(0);
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
        size = room.x > 0 && room.y > 0 ? glm::min(size, room) : size;
    }
    const glm::ivec2 least = glm::min(glm::ivec2(desc.least_size * points_a_unit), size);
    glfwSetWindowSizeLimits(handle, least.x, least.y, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwSetWindowSize(handle, size.x, size.y);
    return window;
}

Window::~Window() {
    glfwTerminate();
}

Result<Presentation> Window::presentation() {
    std::uint32_t count = 0;
    const char** extensions = glfwGetRequiredInstanceExtensions(&count);
    if (extensions == nullptr) {
        return Error{"no Vulkan driver can draw in a window; install your GPU's driver, or "
                     "mesa-vulkan-drivers to draw on the CPU"};
    }
    return Presentation{{extensions, extensions + count}, glfwGetPhysicalDevicePresentationSupport};
}

Result<VkSurfaceKHR> Window::create_surface(VkInstance instance) const {
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    TARN_TRY(
        gpu::check(glfwCreateWindowSurface(instance, handle_, nullptr, &surface), "the window's surface"));
    return surface;
}

VkExtent2D Window::pixels() const {
    glm::ivec2 size(0);
    if (glfwGetWindowAttrib(handle_, GLFW_ICONIFIED) == GLFW_FALSE) {
        glfwGetFramebufferSize(handle_, &size.x, &size.y);
    }
    return {static_cast<std::uint32_t>(size.x), static_cast<std::uint32_t>(size.y)};
}

double Window::scale() const {
    glm::vec2 display(1);
    glfwGetWindowContentScale(handle_, &display.x, &display.y);
    return fixed_scale_ > 0 ? fixed_scale_ : std::max(display.y, 1.0F);
}

void Window::show(bool shown) const {
    shown ? glfwShowWindow(handle_) : glfwHideWindow(handle_);
}

void Window::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) {
        glfwSetWindowTitle(handle_, title.c_str());
    }
}

bool Window::take_close_request() const {
    const bool asked = glfwWindowShouldClose(handle_) != 0;
    glfwSetWindowShouldClose(handle_, GLFW_FALSE);
    return asked;
}

void Window::wait_for_events(double seconds) {
    seconds > 0 ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
}

void Window::wake() {
    glfwPostEmptyEvent();
}

} // namespace tarn::host
