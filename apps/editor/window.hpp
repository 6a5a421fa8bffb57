// The editor's window.
#pragma once

#include "editor/baker.hpp"
#include "stage/stage.hpp"

namespace tarn::editor {

struct WindowDesc {
    stage::StageDesc stage{};
    double scale = 0; // pixels for each unit of the interface; 0 asks the display
    Services services{};
};

/// Fails where there is no display to open a window on.
Result<void> check_display();

/// Returns when the user quits.
Result<void> run_window(Document document, const WindowDesc& desc);

} // namespace tarn::editor
