// The editor in a window.
#pragma once

#include "editor/baker.hpp"

namespace tarn::editor {

struct WindowDesc {
    std::string device{}; // as in host::ContextDesc, as is the next
    bool validate = false;
    double scale = 0; // pixels for each unit of the interface; 0 asks the display
    Services services{};
};

/// Returns when the user quits.
Result<void> run_window(Document document, WindowDesc desc);

} // namespace tarn::editor
