// Draws the window. It has a Vulkan device of its own, so it never waits behind a frame of the stage.
#pragma once

#include "editor/guides.hpp"
#include "editor/painter.hpp"

struct GLFWwindow;
struct ImDrawData;
struct ImDrawList;

namespace tarn::editor {

/// One frame of the window. In its draw lists, a null texture is the font and any other the painting.
struct Sheet {
    const ImDrawData* panels = nullptr;
    const ImDrawList* dialog = nullptr; // what comes before it is blurred
    std::shared_ptr<const Painting> painting{};
    const Overlay* overlay = nullptr; // drawn where a list has a callback
    Lens lens{};
    double scale = 1;
    double time_s = 0;
};

class Canvas {
public:
    /// With `validate`, Vulkan's validation layer prints what it finds.
    static Result<Canvas> create(GLFWwindow* window, bool validate);
    Canvas(Canvas&&) noexcept;
    Canvas& operator=(Canvas&&) noexcept;
    ~Canvas();

    [[nodiscard]] bool on_cpu() const;
    void set_font(RgbaImage atlas);

    /// False if the window has changed, and the frame has to be drawn again.
    Result<bool> draw(const Sheet& sheet);

private:
    struct State;
    explicit Canvas(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

} // namespace tarn::editor
