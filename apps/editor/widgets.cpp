// The interface's style, and widgets that show any text as it is.
#include "editor/panels.hpp"

#include <fmt/core.h>

namespace tarn::editor {

void show(std::string_view text, Color color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color != 0 ? color : ImGui::GetColorU32(ImGuiCol_Text));
    ImGui::TextUnformatted(text.empty() ? "" : text.data(),
                           text.empty() ? nullptr : text.data() + text.size());
    ImGui::PopStyleColor();
}

void show_wrapped(std::string_view text, Color color) {
    ImGui::PushTextWrapPos();
    show(text, color);
    ImGui::PopTextWrapPos();
}

void heading(std::string_view text) {
    ImGui::Spacing();
    ImGui::Separator();
    show(text, faint_color);
}

void explain(std::string_view text) {
    if (ImGui::IsItemHovered() && !ImGui::IsItemActive() && !text.empty()) {
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(24 * ImGui::GetFontSize());
        show(text);
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
}

bool choice(std::string_view text, int id, bool selected) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::PushID(id);
    const bool clicked = ImGui::Selectable("", selected, ImGuiSelectableFlags_AllowDoubleClick);
    ImGui::PopID();
    mark_control(text);
    ImGui::GetWindowDrawList()->AddText({at.x + ImGui::GetStyle().FramePadding.x, at.y},
                                        ImGui::GetColorU32(ImGuiCol_Text), text.data(),
                                        text.data() + text.size());
    return clicked;
}

void mark_control(std::string_view name) {
    if (ImGui::IsItemVisible()) {
        const ImVec2 corner = ImGui::GetItemRectMin();
        *static_cast<std::string*>(ImGui::GetIO().UserData) +=
            fmt::format("; {} at {:.0f} {:.0f}", name, corner.x + ImGui::GetFontSize(),
                        corner.y + ImGui::GetItemRectSize().y / 2);
    }
}

bool button(const char* name) {
    const bool pressed = ImGui::Button(name);
    mark_control(name);
    return pressed;
}

bool checkbox(const std::string& name, bool& value) {
    const bool changed = ImGui::Checkbox(name.c_str(), &value);
    mark_control(name);
    return changed;
}

void set_style(double scale) {
    ImGuiStyle& style = ImGui::GetStyle() = {};
    style.WindowPadding = {9, 7};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 5};
    style.WindowMinSize = {8, 8};
    style.FrameRounding = style.GrabRounding = style.PopupRounding = style.TabRounding = 3;
    style.ScaleAllSizes(static_cast<float>(scale));
    const auto paint = [&](Color color, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) {
            style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
        }
    };
    paint(0xFFEEE8E4, {ImGuiCol_Text});
    paint(0xFF28231F, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
    paint(0xFF1E1A17, {ImGuiCol_MenuBarBg, ImGuiCol_ScrollbarBg});
    paint(0xFF443C35, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Tab, ImGuiCol_Border, ImGuiCol_Separator});
    paint(0xFF5C4C3C, {ImGuiCol_Header});
    paint(0xFF75604A,
          {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered});
    paint(0xFFA87428, {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive,
                       ImGuiCol_TabActive, ImGuiCol_TitleBgActive, ImGuiCol_PlotHistogram});
    paint(0x50000000, {ImGuiCol_ModalWindowDimBg});
}

} // namespace tarn::editor
