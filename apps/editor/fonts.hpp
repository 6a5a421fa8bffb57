// Keeps a font in ImGui's atlas that has the letters of the scene, at the interface's scale.
#pragma once

#include "editor/document.hpp"

#include <imgui.h>

namespace tarn::editor {

class Fonts {
public:
    /// True if it had to make a new atlas.
    bool update(const Document& document, double scale);

private:
    void build() const;

    std::shared_ptr<const Version> version_;
    double scale_ = 0;
    ImFontGlyphRangesBuilder letters_;
    ImVector<ImWchar> ranges_;
};

} // namespace tarn::editor
