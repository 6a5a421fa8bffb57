// The interface in Dear ImGui. It needs a context, and no window.
#pragma once

#include "editor/drawing/picture_status.hpp"
#include "editor/tools.hpp"

#include <imgui.h>

#include <variant>

namespace tarn::editor {

enum class Key : std::uint8_t { enter, escape, backspace, erase, home, help, screenshot };

struct KeyPress {
    std::variant<char, Key> key; // a letter is a capital
    bool control = false;
    bool shift = false;

    bool operator==(const KeyPress&) const = default;
};

/// What the panels work on, and what they ask of the window.
struct PanelState {
    Session& session;
    Tools& tools;
    const PictureStatus& picture;
    std::optional<KeyPress> key{}; // of this frame
    std::string editing{};         // the label for the edit that a field is previewing
    bool wants_screenshot = false;
    bool wants_no_toys = false;
    const ImDrawList* dialog = nullptr;
    std::string controls{}; // those of this frame that `mark_control` was called for, with their places

    /// From units of the interface to pixels.
    [[nodiscard]] float pixels(double units) const { return static_cast<float>(units * session.scale); }

    /// Commits whatever is under way, so that another edit can follow.
    void settle();
};

void set_style(double scale);

/// Lays out the window, which gives the session its viewport, and obeys the key.
void draw_panels(PanelState& ui);

/// The overlay's markers, a north arrow and a scale, under the panels.
void draw_markers(const PanelState& ui, const Overlay& overlay);

class Dialogs {
public:
    void draw(PanelState& ui);

private:
    struct Entry {
        std::string name;
        bool is_folder = false;
    };

    void begin(const Session& session);
    void browse(const std::filesystem::path& folder);
    std::optional<std::filesystem::path> choose_file(PanelState& ui, const char* verb);
    bool needs_consent(const Session& session, const std::filesystem::path& path);
    [[nodiscard]] Replace consent() const { return asks_consent_ ? Replace::anything : Replace::own; }
    void draw_import(PanelState& ui);
    void draw_export(PanelState& ui);

    Dialog shown_ = Dialog::none;
    std::filesystem::path folder_;
    std::vector<Entry> entries_;
    std::string name_;
    bool rivers_ = true;
    bool lakes_ = true;
    std::string where_;
    std::size_t export_ = 0;
    std::pair<std::filesystem::path, std::size_t> examined_; // the path and the export that the next is about
    bool asks_consent_ = false;
};

/// Whether its ending is that of a file of lines or outlines.
bool is_map_file(const std::filesystem::path& path);
bool is_mesh_file(const std::filesystem::path& path);

// From inspector.cpp.
void draw_properties(PanelState& ui);
void draw_world(PanelState& ui);

// From tool_options.cpp. False if the tool has none.
bool draw_tool_options(PanelState& ui);

// From readouts.cpp.
void draw_view_options(PanelState& ui);
void draw_blocks(const PanelState& ui);
void draw_probe(const PanelState& ui);
void draw_profile(PanelState& ui);
void draw_warnings(PanelState& ui);
void draw_timings(const PanelState& ui);
std::size_t warning_count(const Session& session);

// ImGui reads % as a format and ## as the end of a label. These show any text as it is, as a user's must be.
void show(std::string_view text, Color color = 0);
void show_wrapped(std::string_view text, Color color = 0);
void heading(std::string_view text);
void explain(std::string_view text); // the last item, when it is pointed at
bool choice(std::string_view text, int id, bool selected);

/// Names the last item in the log, so that a script can find it.
void mark_control(std::string_view name);
bool button(const char* name);
bool checkbox(const std::string& name, bool& value);

inline ImVec2 im(glm::dvec2 pixel) {
    return {static_cast<float>(pixel.x), static_cast<float>(pixel.y)};
}

inline constexpr Color faint_color = 0xFFAAA098;

} // namespace tarn::editor
