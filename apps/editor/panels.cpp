// The window's layout: menus, toolbar, the list of bodies, the hint line and the picture between them.
#include "editor/panels.hpp"

#include "io/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tarn::editor {
namespace {

constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus;
constexpr ImGuiWindowFlags strip = fixed | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

struct Command {
    std::string_view menu;
    const char* name;
    const char* keys;
    std::optional<KeyPress> key;
    std::function<void()> run;
    bool enabled = true;
    bool checked = false;
};

struct ToolButton {
    const char* name;
    const char* purpose;
};

struct ToolChoice : ToolButton {
    char key;
};

/// In the order of `Tool`.
constexpr std::array<ToolChoice, 13> tool_buttons{{
    {{"Select", "Select water, and drag its points and handles"}, '1'},
    {{"River", "Click points from upstream to downstream, or on from the selected river's end"}, '2'},
    {{"Lake", "Click points around a shore"}, '3'},
    {{"Fill", "Click a hollow to fill it"}, '4'},
    {{"Spring", "Click a spring to trace a river downhill"}, '5'},
    {{"Rock", "Place boulders, logs, reeds and trees"}, '6'},
    {{"Paint", "Paint flow, foam, waves, a water type or dry ground"}, 'P'},
    {{"Fall", "Put a fall on a river"}, 'T'},
    {{"Lamp", "Hang lamps"}, 'B'},
    {{"Mesh", "Place a glTF file, as a prop or as water"}, 'I'},
    {{"Gate", "Click one bank and then the other, to dam live water"}, 'K'},
    {{"Stone", "Throw a stone into the water"}, '7'},
    {{"Boat", "Drop a boat, and watch it drift"}, '8'},
}};

void toggle_travel(Navigator& navigator, Travel travel) {
    navigator.set_travel(navigator.travel() == travel ? Travel::orbit : travel);
}

std::vector<Command> commands_of(PanelState& ui) {
    Session& session = ui.session;
    const auto settled = [&ui](std::function<void()> action) {
        return [&ui, action = std::move(action)] {
            ui.settle();
            action();
        };
    };
    const auto ask = [&](Dialog dialog) { return settled([&session, dialog] { session.show(dialog); }); };
    const auto flip = [](bool& option) { return [&option] { option = !option; }; };
    const auto undo = [&] {
        if (ui.tools.drawing()) {
            ui.tools.take_back();
        } else {
            ui.settle();
            session.undo();
        }
    };
    const auto reverse = [&] {
        if (session.selected && session.selected->kind == Kind::river &&
            session.apply("Reverse river", reverse_river(session.selected->index))) {
            session.knot.reset();
        }
    };
    const auto select_all = [&] {
        ui.tools.choose(Tool::select);
        session.select_all(
            items_of(session.scene(), {Kind::prop, Kind::lamp, Kind::fall, Kind::paint, Kind::surface,
                                       Kind::live, Kind::gate, Kind::spring, Kind::lake, Kind::river}));
    };
    const auto keep_camera = [&] {
        if (session.apply("Save camera", add_camera(session.navigator.camera()))) {
            session.say("Saved the view as " + session.scene().cameras.back().name);
        }
    };
    const bool river = session.selected && session.selected->kind == Kind::river;
    const Travel travel = session.navigator.travel();
    ViewOptions& view = session.view;
    return {
        {"File", "Open a scene or terrain...", "Ctrl+O", {{'O', true}}, ask(Dialog::open)},
        {"File", "Save", "Ctrl+S", {{'S', true}}, settled([&] { session.save(); })},
        {"File", "Save as...", "Ctrl+Shift+S", {{'S', true, true}}, ask(Dialog::save_as)},
        {"File", "Import map lines...", "Ctrl+I", {{'I', true}}, ask(Dialog::import_map)},
        {"File", "Export...", "Ctrl+E", {{'E', true}}, ask(Dialog::export_layer)},
        {"File", "Save a screenshot", "F12", {{Key::screenshot}}, [&] { ui.wants_screenshot = true; }},
        {"File", "Quit", "Ctrl+Q", {{'Q', true}}, settled([&] { session.quit(); })},
        {"Edit",
         "Undo",
         "Ctrl+Z",
         {{'Z', true}},
         undo,
         ui.tools.busy() || !session.document.undo_label().empty()},
        {"Edit",
         "Redo",
         "Ctrl+Y",
         {{'Y', true}},
         settled([&] { session.redo(); }),
         !session.document.redo_label().empty()},
        {"Edit",
         "Delete",
         "Delete",
         {{Key::erase}},
         settled([&] { session.delete_selection(); }),
         session.selected.has_value()},
        {"Edit", "Select all", "Ctrl+A", {{'A', true}}, settled(select_all)},
        {"Edit",
         "Duplicate",
         "Ctrl+D",
         {{'D', true}},
         settled([&] { session.duplicate_selection(); }),
         session.selected.has_value()},
        {"Edit",
         "Split the river at the point",
         "X",
         {{'X'}},
         settled([&] { session.split_selection(); }),
         river},
        {"Edit", "Join two rivers", "J", {{'J'}}, settled([&] { session.join_selection(); }), river},
        {"Edit", "Snap", "N", {{'N'}}, flip(view.snaps), true, view.snaps},
        {"Edit", "Reverse the river", "R", {{'R'}}, settled(reverse), river},
        {"View", "Focus on the selection", "F", {{'F'}}, [&] { session.focus(); }},
        {"View", "Whole terrain", "Home", {{Key::home}}, [&] { session.overview(); }},
        {"View",
         "Map",
         "M",
         {{'M'}},
         [&] { toggle_travel(session.navigator, Travel::map); },
         true,
         travel == Travel::map},
        {"View",
         "Fly",
         "V",
         {{'V'}},
         [&] { toggle_travel(session.navigator, Travel::fly); },
         true,
         travel == Travel::fly},
        {"View", "Dive", "U", {{'U'}}, [&] { session.dive(); }, true, session.submerged()},
        {"View", "Save as a camera", "C", {{'C'}}, settled(keep_camera)},
        {"View", "Guides", "G", {{'G'}}, flip(view.guides), true, view.guides},
        {"View", "Flow arrows", "L", {{'L'}}, flip(view.flow_arrows), true, view.flow_arrows},
        {"View", "Play", "Space", {{' '}}, flip(view.playing), true, view.playing},
        {"Help", "Mouse and keys", "F1", {{Key::help}}, ask(Dialog::help)},
        {"", "", "", {{'Z', true, true}}, settled([&] { session.redo(); })},
        {"", "", "", {{Key::enter}}, [&] { ui.tools.finish(); }},
        {"", "", "", {{Key::escape}}, [&] { ui.tools.cancel(); }},
        {"", "", "", {{Key::backspace}}, ui.tools.drawing() ? std::function<void()>(undo) : settled([&] {
             session.delete_selection();
         })},
    };
}

void draw_menus(PanelState& ui) {
    const std::vector<Command> commands = commands_of(ui);
    ImGui::BeginMainMenuBar();
    for (const char* menu : {"File", "Edit", "View", "Help"}) {
        if (ImGui::BeginMenu(menu)) {
            for (const Command& command : commands) {
                if (command.menu == menu &&
                    ImGui::MenuItem(command.name, command.keys, command.checked, command.enabled)) {
                    command.run();
                }
            }
            ImGui::EndMenu();
        }
    }
    ImGui::EndMainMenuBar();

    // While a field is typed in, only saving and quitting are not its keys.
    const std::optional<KeyPress> key = ui.key;
    const bool typed =
        ImGui::GetIO().WantTextInput && key != KeyPress{'S', true} && key != KeyPress{'Q', true};
    if (!key || typed || ui.session.dialog != Dialog::none) {
        return;
    }
    if (const auto found = std::ranges::find(commands, key, &Command::key);
        found != commands.end() && found->enabled) {
        ui.key.reset();
        found->run();
    }
    for (std::size_t tool = 0; tool < tool_buttons.size(); ++tool) {
        if (key == KeyPress{tool_buttons[tool].key}) {
            ui.tools.choose(static_cast<Tool>(tool));
        }
    }
}

bool toolbar_button(const char* name, bool lit, const std::string& purpose, float gap = -1) {
    ImGui::SameLine(0, gap);
    ImGui::PushStyleColor(ImGuiCol_Button,
                          ImGui::GetStyleColorVec4(lit ? ImGuiCol_ButtonActive : ImGuiCol_Button));
    const bool pressed = ImGui::Button(name);
    ImGui::PopStyleColor();
    explain(purpose);
    return pressed;
}

void draw_toolbar(PanelState& ui) {
    Session& session = ui.session;
    const float gap = ui.pixels(14);
    ImGui::Dummy({});
    for (std::size_t index = 0; const ToolChoice& button : tool_buttons) {
        const auto tool = static_cast<Tool>(index++);
        if (toolbar_button(button.name, ui.tools.tool() == tool,
                           fmt::format("{}  ({})", button.purpose, button.key),
                           tool == Tool::stone    ? gap
                           : tool == Tool::select ? 0
                                                  : -1)) {
            ui.tools.choose(tool);
        }
    }
    constexpr std::array<ToolButton, 3> travels{{{"Orbit", "Right-drag turns about the middle of the view"},
                                                 {"Fly", "Right-drag looks around; W A S D Q E move  (V)"},
                                                 {"Map", "Straight down, with north up  (M)"}}};
    for (std::size_t index = 0; const auto& [name, purpose] : travels) {
        const auto travel = static_cast<Travel>(index++);
        if (toolbar_button(name, session.navigator.travel() == travel, purpose, index == 1 ? gap : -1)) {
            session.navigator.set_travel(travel);
        }
    }
    if (toolbar_button("Focus", false, "Go to the selection, or else show the whole terrain  (F)", gap)) {
        session.focus();
    }
    if (toolbar_button("Dive", session.submerged(), "Go under the nearest water, and back  (U)")) {
        session.dive();
    }
    session.view.flow_arrows ^=
        toolbar_button("Arrows", session.view.flow_arrows, "Show the current  (L)", gap);
    session.view.playing ^= toolbar_button("Play", session.view.playing, "Let the water move  (Space)");
}

void draw_items(PanelState& ui) {
    constexpr std::pair<Kind, const char*> groups[] = {
        {Kind::river, "Rivers"},      {Kind::lake, "Lakes"},     {Kind::ocean, "Sea"},
        {Kind::surface, "Surfaces"},  {Kind::paint, "Paint"},    {Kind::fall, "Falls"},
        {Kind::live, "Live regions"}, {Kind::gate, "Gates"},     {Kind::spring, "Springs"},
        {Kind::water, "Water types"}, {Kind::camera, "Cameras"}, {Kind::lamp, "Lamps"},
        {Kind::prop, "Props"}};
    Session& session = ui.session;
    const std::vector<Item> selection = session.selection();
    std::optional<Item> clicked;
    for (const auto& [kind, title] : groups) {
        const std::size_t count = count_of(session.scene(), kind);
        if ((count == 0 && kind != Kind::river && kind != Kind::lake) ||
            !ImGui::CollapsingHeader(fmt::format("{0} ({1})###{0}", title, count).c_str(),
                                     ImGuiTreeNodeFlags_DefaultOpen)) {
            continue;
        }
        ImGui::PushID(title);
        ImGuiListClipper rows;
        for (rows.Begin(static_cast<int>(count)); rows.Step();) {
            for (int row = rows.DisplayStart; row < rows.DisplayEnd; ++row) {
                const Item item{kind, static_cast<std::size_t>(row)};
                clicked = choice(name_of(session.scene(), item), row, std::ranges::count(selection, item) > 0)
                              ? item
                              : clicked;
            }
        }
        ImGui::PopID();
    }
    if (clicked) {
        ui.settle();
        ui.tools.choose(Tool::select);
        if (ImGui::GetIO().KeyShift || ImGui::GetIO().KeyCtrl) {
            session.toggle_selected(*clicked);
            return;
        }
        session.select(clicked);
        if (clicked->kind == Kind::camera || ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
            session.focus();
        }
    }
}

void draw_hint_line(const PanelState& ui) {
    const Session& session = ui.session;
    std::string activity = session.activity();
    if (activity.empty() && !session.view.playing) {
        activity = !ui.picture.blocks ? "Preparing the picture" : ui.picture.busy ? "Refining" : "";
    }
    show(ui.tools.hint());
    ImGui::SameLine(
        std::max(ImGui::GetWindowWidth() - ImGui::CalcTextSize(activity.c_str()).x - ui.pixels(10),
                 ImGui::GetItemRectMax().x + ui.pixels(20)));
    show(activity, faint_color);
}

/// Lasting troubles, the solve and the last notice, over the top of the picture.
void draw_banners(PanelState& ui) {
    Session& session = ui.session;
    const Rectangle& view = session.viewport;
    double top = view.corner.y + ui.pixels(8);
    const auto banner = [&](const char* id, ImGuiWindowFlags flags, const auto& contents) {
        ImGui::SetNextWindowPos(im({view.middle().x, top}), ImGuiCond_Always, {0.5F, 0});
        ImGui::SetNextWindowBgAlpha(0.88F);
        ImGui::Begin(id, nullptr,
                     flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                         ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoMove);
        ImGui::PushTextWrapPos(static_cast<float>(0.8 * view.size.x));
        contents();
        ImGui::PopTextWrapPos();
        top += ImGui::GetWindowHeight() + ui.pixels(4);
        ImGui::End();
    };
    const std::pair<const char*, const std::optional<Error>&> troubles[] = {
        {"The file on disk is broken, so this is the last good scene", session.document.disk_error()},
        {"Your edits cannot be autosaved; save them somewhere else", session.document.autosave_error()},
        {"The water shown is that of the last bake that worked", session.bake.error},
        {"The picture cannot be drawn", ui.picture.error}};
    bool told = false;
    for (const auto& trouble : troubles) {
        if (const std::optional<Error>& error = trouble.second) {
            told = told || session.notice.text == brief(*error);
            banner(trouble.first, ImGuiWindowFlags_NoInputs, [&] {
                show(trouble.first, trouble_color);
                show(brief(*error));
            });
        }
    }
    const BakeStatus& bake = session.bake;
    if (bake.solving || (bake.solve_cancelled && bake.baked && bake.baked->provisional)) {
        banner("solve", 0, [&] {
            ImGui::AlignTextToFramePadding();
            show(bake.solve_cancelled ? "Guided flow stands in for the hydraulic solve" : "Solving the flow");
            if (!bake.solve_cancelled) {
                ImGui::SameLine();
                ImGui::ProgressBar(static_cast<float>(bake.fraction), {ui.pixels(180), 0});
            }
            ImGui::SameLine();
            if (ImGui::Button(bake.solve_cancelled ? "Solve" : "Cancel")) {
                session.baker.allow_solving(bake.solve_cancelled);
            }
        });
    }
    if (!session.notice.text.empty() && !told) {
        banner("notice", ImGuiWindowFlags_NoInputs,
               [&] { show(session.notice.text, session.notice.trouble ? trouble_color : 0); });
    }
}

void tab(const std::string& name, const std::function<void()>& contents) {
    const bool open = ImGui::BeginTabItem(name.c_str());
    mark_control(name.substr(0, name.find(' ')));
    if (open) {
        ImGui::BeginChild("page");
        ImGui::PushItemWidth(-1);
        contents();
        ImGui::PopItemWidth();
        ImGui::EndChild();
        ImGui::EndTabItem();
    }
}

} // namespace

void PanelState::settle() {
    tools.finish();
    if (tools.busy()) {
        tools.cancel();
    }
    if (!editing.empty()) {
        session.commit(std::exchange(editing, {}));
    }
}

void draw_panels(PanelState& ui) {
    ui.controls.clear();
    ImGui::GetIO().UserData = &ui.controls;
    draw_menus(ui);
    const glm::dvec2 size(ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y);
    const double row = ImGui::GetFrameHeight();
    const double padding = 2 * ImGui::GetStyle().WindowPadding.y;
    const double top = 2 * row + padding;
    const double bottom = size.y - ImGui::GetFontSize() - padding;
    const double left = std::round(std::min<double>(ui.pixels(210), 0.2 * size.x));
    const double right = size.x - std::round(std::min<double>(ui.pixels(310), 0.3 * size.x));
    const double low = bottom - std::round(std::min<double>(ui.pixels(160), 0.22 * size.y));
    const double probe = std::max(bottom - 10.5 * ImGui::GetTextLineHeightWithSpacing(), (top + bottom) / 2);
    ui.session.viewport = {glm::round(glm::dvec2(left, top)),
                           glm::max(glm::round(glm::dvec2(right - left, low - top)), 8.0)};
    const auto panel = [&](const char* name, glm::dvec2 from, glm::dvec2 to, ImGuiWindowFlags flags,
                           const auto& contents) {
        ImGui::SetNextWindowPos(im(from));
        ImGui::SetNextWindowSize(im(glm::max(to - from, 1.0)));
        ImGui::Begin(name, nullptr, flags);
        contents();
        ImGui::End();
    };
    panel("toolbar", {0, row}, {size.x, top}, strip, [&] { draw_toolbar(ui); });
    panel("items", {0, top}, {left, probe}, fixed, [&] { draw_items(ui); });
    panel("probe", {0, probe}, {left, bottom}, strip, [&] { draw_probe(ui); });
    panel("inspector", {right, top}, {size.x, bottom}, strip, [&] {
        ImGui::BeginTabBar("pages");
        ImGui::BeginDisabled(ui.tools.drawing());
        tab("Properties", [&] { draw_properties(ui); });
        tab("World", [&] { draw_world(ui); });
        ImGui::EndDisabled();
        tab("View", [&] { draw_view_options(ui); });
        tab("Blocks", [&] { draw_blocks(ui); });
        ImGui::EndTabBar();
    });
    panel("reports", {left, low}, {right, bottom}, strip, [&] {
        ImGui::BeginTabBar("pages");
        tab("Profile", [&] { draw_profile(ui); });
        tab(fmt::format("Warnings ({})###warnings", warning_count(ui.session)), [&] { draw_warnings(ui); });
        tab("Timings", [&] { draw_timings(ui); });
        ImGui::EndTabBar();
    });
    panel("hint", {0, bottom}, size, strip, [&] { draw_hint_line(ui); });
    draw_banners(ui);
    if (!ui.editing.empty() && !ImGui::IsAnyItemActive()) {
        ui.session.commit(std::exchange(ui.editing, {}));
    }
}

} // namespace tarn::editor
