// Questions, the file browser and the list of keys.
#include "editor/panels.hpp"

#include "io/files.hpp"

#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <algorithm>

namespace tarn::editor {
namespace {

namespace fs = std::filesystem;

struct ExportChoice {
    const char* name;
    std::optional<Layer> layer;
    const char* suffix;
};

constexpr std::array<ExportChoice, 12> export_choices{{
    {"Water surface, as a glTF mesh", Layer::mesh, "-water.glb"},
    {"World file, for Tarn's library", std::nullopt, ".tarn"},
    {"Carved terrain, as a GeoTIFF", Layer::terrain, "-carved.tif"},
    {"Flow, as a GeoTIFF", Layer::flow, "-flow.tif"},
    {"Depth, as a GeoTIFF", Layer::depth, "-depth.tif"},
    {"Level, as a GeoTIFF", Layer::level, "-level.tif"},
    {"Speed, as a GeoTIFF", Layer::speed, "-speed.tif"},
    {"Distance to the shore, as a GeoTIFF", Layer::shore, "-shore.tif"},
    {"Foam and white water, as a GeoTIFF", Layer::foam, "-foam.tif"},
    {"Falls, as a glTF mesh", Layer::falls, "-falls.glb"},
    {"Rivers, as splines in JSON", Layer::splines, "-rivers.json"},
    {"Props, as a CSV file", Layer::props, "-props.csv"},
}};

constexpr std::array<std::array<const char*, 2>, 18> help_rows{{
    {"Drag", "Pan"},
    {"Right-drag, or Alt and drag", "Orbit, or look around when flying"},
    {"Wheel", "Zoom towards the cursor"},
    {"W A S D, Q E", "Move, sink and rise; faster with Shift"},
    {"M, V", "Map, fly"},
    {"F, Home", "Go to the selection, to the whole terrain"},
    {"U", "Dive, and come up"},
    {"1 to 8", "Choose a tool"},
    {"P, T, B, I, K", "Paint, fall, lamp, mesh, gate"},
    {"Shift and click or drag", "Select several"},
    {"Ctrl+D, X, J", "Duplicate, split a river, join two"},
    {"N", "Snap to points and the grid"},
    {"Enter, double-click, right-click", "Finish a line"},
    {"Backspace, Esc", "Take back a point, drop the line"},
    {"Drag the selected line", "Insert a point"},
    {"Delete", "Remove the point, or else the body"},
    {"Space, L, G", "Play, flow arrows, guides"},
    {"C, F12", "Save a camera, a screenshot"},
}};

bool pressed(const PanelState& ui, Key key) {
    return ui.key == KeyPress{key};
}

/// The first answer is that of Enter, and the last that of Esc where `escapes`. -1 until there is one.
int answer(const PanelState& ui, std::initializer_list<const char*> answers, bool escapes = true) {
    int given = pressed(ui, Key::enter)               ? 0
                : escapes && pressed(ui, Key::escape) ? static_cast<int>(answers.size()) - 1
                                                      : -1;
    ImGui::Spacing();
    for (int index = 0; const char* text : answers) {
        if (index > 0) {
            ImGui::SameLine();
        }
        ImGui::PushStyleColor(ImGuiCol_Button,
                              ImGui::GetStyleColorVec4(index == 0 ? ImGuiCol_ButtonActive : ImGuiCol_Button));
        given = ImGui::Button(text) ? index : given;
        ImGui::PopStyleColor();
        ++index;
    }
    return given;
}

void ask_to_recover(PanelState& ui, const std::string& name) {
    Session& session = ui.session;
    show_wrapped(fmt::format("The editor last closed with edits to {} that were not saved.", name));
    const int given = answer(ui, {"Recover them", "Discard them"}, false);
    if (given == 0 && session.check(session.document.recover())) {
        session.say("Recovered the edits; save to keep them");
        session.show(Dialog::none);
    } else if (given == 1) {
        session.document.discard_autosave();
        session.show(Dialog::none);
    }
}

void ask_about_conflict(PanelState& ui, const std::string& name) {
    Session& session = ui.session;
    show_wrapped(
        fmt::format("{} has changed on disk, and you have edits that are not saved. If you load it, Undo "
                    "brings your version back. If you keep yours, saving sets the other aside as a copy.",
                    name));
    const int given = answer(ui, {"Load it", "Keep mine"});
    if (given == 0 && session.check(session.document.reload())) {
        session.say("Reloaded " + name);
    }
    if (given >= 0) {
        session.show(Dialog::none);
    }
}

void ask_to_save(PanelState& ui, const std::string& name) {
    show_wrapped(fmt::format("Save your edits to {}?", name));
    if (const int given = answer(ui, {"Save", "Discard them", "Cancel"}); given == 2) {
        ui.session.show(Dialog::none);
    } else if (given >= 0) {
        ui.session.answer_unsaved(given == 0);
    }
}

void show_help(PanelState& ui) {
    for (const auto& [keys, action] : help_rows) {
        show(keys, chosen_color);
        ImGui::SameLine(ui.pixels(245));
        show(action);
    }
    if (answer(ui, {"Close"}) == 0) {
        ui.session.show(Dialog::none);
    }
}

bool has_ending(const fs::path& path, std::initializer_list<std::string_view> endings) {
    return std::ranges::count(endings, io::lower_case(io::utf8(path.extension()))) > 0;
}

} // namespace

bool is_map_file(const fs::path& path) {
    return has_ending(path, {".shp", ".geojson", ".json", ".gpkg", ".fgb", ".kml", ".kmz", ".gpx", ".osm",
                             ".pbf", ".gml", ".dxf", ".csv", ".zip"});
}

bool is_mesh_file(const fs::path& path) {
    return has_ending(path, {".glb", ".gltf"});
}

void Dialogs::begin(const Session& session) {
    shown_ = session.dialog;
    examined_ = {};
    const fs::path& scene = session.document.path();
    const fs::path& terrain = session.scene().terrain_file;
    browse((shown_ == Dialog::import_map && !terrain.empty() ? terrain : scene).parent_path());
    name_ = shown_ == Dialog::save_as        ? io::utf8(scene.filename())
            : shown_ == Dialog::export_layer ? io::utf8(scene.stem()) + export_choices.at(export_).suffix
                                             : "";
}

void Dialogs::browse(const fs::path& folder) {
    std::error_code ignored;
    folder_ = fs::weakly_canonical(folder, ignored);
    entries_.clear();
    for (fs::directory_iterator entry(folder_, ignored), end; entry != end; entry.increment(ignored)) {
        const std::string name = io::utf8(entry->path().filename());
        const bool is_folder = entry->is_directory(ignored);
        const bool fits = shown_ == Dialog::import_map    ? is_map_file(entry->path())
                          : shown_ == Dialog::choose_mesh ? is_mesh_file(entry->path())
                          : shown_ == Dialog::save_as
                              ? has_ending(entry->path(), {".toml"})
                              : !has_ending(entry->path(), {".autosave", ".dbf", ".shx", ".prj", ".xml"});
        if (!name.starts_with('.') && (is_folder || fits)) {
            entries_.push_back({name, is_folder});
        }
    }
    std::ranges::sort(entries_, {}, [](const Entry& entry) {
        return std::pair(!entry.is_folder, io::lower_case(entry.name));
    });
    entries_.insert(entries_.begin(), {"..", true});
}

/// Finding out reads the whole file, so it is not done in every frame.
bool Dialogs::needs_consent(const Session& session, const fs::path& path) {
    if (const std::pair subject(path, export_); std::exchange(examined_, subject) != subject) {
        asks_consent_ = shown_ == Dialog::save_as
                            ? session.saving_needs_consent(path)
                            : shown_ == Dialog::export_layer &&
                                  Session::export_needs_consent(path, export_choices.at(export_).layer);
    }
    return asks_consent_;
}

std::optional<fs::path> Dialogs::choose_file(PanelState& ui, const char* verb) {
    show_wrapped(io::utf8(folder_), faint_color);
    std::optional<Entry> opened;
    ImGui::BeginChild("files", {0, std::min(ui.pixels(230), ImGui::GetIO().DisplaySize.y / 3)}, true);
    for (int id = 0; const Entry& entry : entries_) {
        if (choice(entry.name + (entry.is_folder ? "/" : ""), id++, entry.name == name_)) {
            name_ = entry.is_folder ? name_ : entry.name;
            opened = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) ? std::optional(entry) : std::nullopt;
        }
    }
    ImGui::EndChild();
    if (ImGui::IsWindowAppearing()) {
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(-1);
    ImGui::InputTextWithHint("##name", "A name or a whole path", &name_);

    std::error_code ignored;
    fs::path path = folder_ / io::path_from_utf8(opened ? opened->name : name_);
    const bool is_folder = fs::is_directory(path, ignored);
    if (shown_ == Dialog::save_as && !is_folder && !has_ending(path, {".toml"})) {
        path += ".toml";
    }
    const bool replaces = needs_consent(ui.session, path);
    if (replaces) {
        show_wrapped(
            "Replacing this file loses it: it is not an earlier output of this kind, as Tarn left it.",
            chosen_color);
    }
    const int given = answer(ui, {replaces ? "Replace" : verb, "Cancel"});
    if (given == 1) {
        ui.session.show(Dialog::none);
    } else if ((given == 0 || opened) && is_folder) {
        name_ = opened ? name_ : "";
        browse(path);
    } else if (replaces ? given == 0 && !pressed(ui, Key::enter) : given == 0 || opened) {
        ui.session.show(Dialog::none);
        return path;
    }
    return std::nullopt;
}

void Dialogs::draw_import(PanelState& ui) {
    ImGui::Checkbox("Lines as rivers", &rivers_);
    ImGui::SameLine();
    ImGui::Checkbox("Outlines as lakes", &lakes_);
    ImGui::SetNextItemWidth(-1);
    ImGui::InputTextWithHint("##where", "Only where, such as waterway = 'river'", &where_);
    if (const auto path = choose_file(ui, "Import")) {
        ui.session.import(*path, rivers_, lakes_, where_);
    }
}

void Dialogs::draw_export(PanelState& ui) {
    ImGui::SetNextItemWidth(-1);
    if (ImGui::BeginCombo("##what", export_choices.at(export_).name, ImGuiComboFlags_HeightLarge)) {
        for (std::size_t index = 0; index < export_choices.size(); ++index) {
            if (ImGui::Selectable(export_choices[index].name, index == export_)) {
                export_ = index;
                name_ = io::utf8(ui.session.document.path().stem()) + export_choices[index].suffix;
            }
        }
        ImGui::EndCombo();
    }
    if (const auto path = choose_file(ui, "Export")) {
        ui.session.export_to(*path, export_choices.at(export_).layer, consent());
    }
}

void Dialogs::draw(PanelState& ui) {
    constexpr std::array titles{
        "",        "Recover edits",    "Changed on disk", "Unsaved edits", "Open a scene or a terrain",
        "Save as", "Import map lines", "Export",          "Choose a mesh", "Mouse and keys"};
    Session& session = ui.session;
    ui.dialog = nullptr;
    const std::string title = fmt::format("{}###dialog", titles.at(static_cast<std::size_t>(session.dialog)));
    if (session.dialog != shown_) {
        begin(session);
    }
    if (shown_ != Dialog::none && !ImGui::IsPopupOpen("###dialog")) {
        ImGui::OpenPopup("###dialog");
    }
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({size.x / 2, size.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({std::min(ui.pixels(560), size.x), 0});
    if (!ImGui::BeginPopupModal(title.c_str(), nullptr,
                                ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove)) {
        return;
    }
    ui.dialog = ImGui::GetWindowDrawList();
    const std::string name = io::utf8(session.document.path().filename());
    switch (shown_) {
    case Dialog::recover:
        ask_to_recover(ui, name);
        if (session.notice.trouble) {
            show_wrapped(session.notice.text, trouble_color);
        }
        break;
    case Dialog::conflict:
        ask_about_conflict(ui, name);
        break;
    case Dialog::unsaved:
        ask_to_save(ui, name);
        break;
    case Dialog::open:
        if (const auto path = choose_file(ui, "Open")) {
            session.open(*path);
        }
        break;
    case Dialog::save_as:
        if (const auto path = choose_file(ui, "Save")) {
            session.save_as(*path, consent());
        }
        break;
    case Dialog::import_map:
        draw_import(ui);
        break;
    case Dialog::export_layer:
        draw_export(ui);
        break;
    case Dialog::choose_mesh:
        ui.tools.mesh_file = choose_file(ui, "Choose").value_or(ui.tools.mesh_file);
        break;
    case Dialog::help:
        show_help(ui);
        break;
    case Dialog::none:
        break;
    }
    if (session.dialog == Dialog::none) {
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

} // namespace tarn::editor
