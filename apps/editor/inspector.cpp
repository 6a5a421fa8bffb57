// The forms that edit the scene: the selection's properties, and the world's.
#include "editor/panels.hpp"

#include "io/files.hpp"

#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

namespace tarn::editor {
namespace {

struct Quantity {
    const char* label;
    const char* format; // with its unit
    double step;        // for each pixel of a drag
    double least;
    double most;
    const char* meaning = "";
};

constexpr Quantity width{"Width", "%.1f m", 0.1, 0.5, 20000};
constexpr Quantity depth{"Depth", "%.2f m", 0.02, 0.05, 12000, "At its deepest"};
constexpr Quantity level{"Level", "%.2f m", 0.05, -12000, 12000, "The height of the still surface"};
constexpr Quantity size{"Size", "%.1f m", 0.02, 0.1, 200};
constexpr Quantity turn{"Turn", "%.0f°", 1, -360, 360};

void begin_row(const char* label) {
    ImGui::AlignTextToFramePadding();
    show(label);
    ImGui::SameLine(6.6F * ImGui::GetFontSize());
    ImGui::SetNextItemWidth(-1);
}

/// True if it was dragged or typed in.
bool number_field(const Quantity& quantity, double& value) {
    ImGui::PushID(&quantity);
    begin_row(quantity.label);
    const bool changed =
        ImGui::DragScalar("", ImGuiDataType_Double, &value, static_cast<float>(quantity.step),
                          &quantity.least, &quantity.most, quantity.format, ImGuiSliderFlags_AlwaysClamp);
    explain(fmt::format("{}{}Drag sideways, or click to type.", quantity.meaning,
                        *quantity.meaning != '\0' ? ". " : ""));
    ImGui::PopID();
    return changed;
}

/// The fields of one table of the scene.
class Form {
public:
    Form(PanelState& ui, std::string table) : ui_(ui), table_(std::move(table)) {
        ImGui::PushID(table_.c_str());
    }
    Form(const Form&) = delete;
    Form& operator=(const Form&) = delete;
    ~Form() { ImGui::PopID(); }

    /// It becomes a step of the history when its field is let go.
    void change(std::string_view label, const Edit& edit) const {
        const std::string step = "Change " + io::lower_case(std::string(label));
        if (ui_.editing != step) {
            ui_.settle();
        }
        ui_.session.preview(edit);
        ui_.editing = step;
    }

    void set(std::string_view label, const char* key, std::string value) const {
        change(label, set_key(table_ + "." + key, std::move(value)));
    }

    void number(const Quantity& quantity, const char* key, double value) const {
        if (number_field(quantity, value)) {
            set(quantity.label, key, number_text(value, 3));
        }
    }

    /// A number that the bake works out unless it is stated.
    void optional(const Quantity& quantity, const char* key, std::optional<double> stated,
                  double otherwise) const {
        ImGui::PushID(key);
        number(quantity, key, stated.value_or(otherwise));
        begin_row("");
        if (bool automatic = !stated; ImGui::Checkbox("Automatic", &automatic)) {
            automatic ? change(quantity.label, erase_key(table_ + "." + key))
                      : set(quantity.label, key, number_text(otherwise));
        }
        ImGui::PopID();
    }

    void flag(const char* label, const char* key, bool value, const char* meaning) const {
        if (ImGui::Checkbox(label, &value)) {
            set(label, key, value ? "true" : "false");
        }
        explain(meaning);
    }

    void one_of(const char* label, const char* key, const std::string& value,
                std::span<const char* const> names) const {
        ImGui::PushID(key);
        begin_row(label);
        if (ImGui::BeginCombo("", value.c_str())) {
            for (const char* name : names) {
                if (ImGui::Selectable(name, name == value)) {
                    set(label, key, io::quoted_text(name));
                }
            }
            ImGui::EndCombo();
        }
        ImGui::PopID();
    }

private:
    PanelState& ui_;
    std::string table_;
};

/// Looking down on a sandy bed: what the bed and the water each send back (Maritorena, Morel and Gentili
/// 1994).
Color swatch_color(const WaterType& water, float depth_m) {
    const glm::vec3 back = to_glm(water.scattering_per_m) * water.backscatter_share;
    const glm::vec3 loss = to_glm(water.absorption_per_m) + back;
    const glm::vec3 light =
        glm::mix(0.33F * back / loss, glm::vec3(0.2F, 0.18F, 0.14F), glm::exp(-2 * depth_m * loss));
    const glm::vec3 shown = glm::pow(2.5F * light, glm::vec3(1 / 2.2F));
    return ImGui::ColorConvertFloat4ToU32({shown.r, shown.g, shown.b, 1});
}

std::vector<const WaterType*> waters_of(const Scene& scene) {
    std::vector<const WaterType*> waters;
    for (const std::span<const WaterType> list : {std::span(scene.waters), water_types()}) {
        for (const WaterType& water : list) {
            if (std::ranges::count(waters, water.name, &WaterType::name) == 0) {
                waters.push_back(&water);
            }
        }
    }
    return waters;
}

template <class Body>
void draw_water(const PanelState& ui, const Form& form, const Scene& scene, const Body& body) {
    heading("Water");
    constexpr int columns = 4;
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    const ImVec2 box((ImGui::GetContentRegionAvail().x + gap) / columns - gap, ui.pixels(32));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    WaterLook look = body.look.value_or(WaterLook{});
    for (int index = 0; const WaterType* water : waters_of(scene)) {
        if (index % columns > 0) {
            ImGui::SameLine();
        }
        ImGui::PushID(index++);
        if (ImGui::InvisibleButton("swatch", box)) {
            form.set("water", "water", io::quoted_text(water->name));
        }
        ImGui::PopID();
        const ImVec2 from = ImGui::GetItemRectMin();
        const ImVec2 to = ImGui::GetItemRectMax();
        const Color shallow = swatch_color(*water, 0.7F);
        const Color deep = swatch_color(*water, 10);
        list.AddRectFilledMultiColor(from, to, shallow, shallow, deep, deep);
        const ImVec4 clip(from.x, from.y, to.x, to.y);
        list.AddText(nullptr, 0, {from.x + 3, to.y - ImGui::GetFontSize() - 2}, white, water->name.c_str(),
                     nullptr, 0, &clip);
        if (water->name == body.water) {
            look = body.look.value_or(water->look);
            list.AddRect(from, to, chosen_color, 0, 0, ui.pixels(2.5));
        }
    }
    if (ImGui::CollapsingHeader("Waves and foam")) {
        static constexpr std::array<Quantity, 6> looks{{{"Wave height", "x %.2f", 0.01, 0, 4},
                                                        {"Wave length", "x %.2f", 0.01, 0.25, 4},
                                                        {"Wave speed", "x %.2f", 0.01, 0, 4},
                                                        {"Ripples", "x %.2f", 0.01, 0, 4},
                                                        {"Foam", "x %.2f", 0.01, 0, 4},
                                                        {"Algae", "%.2f of margins", 0.005, 0, 1}}};
        const std::array keys{"amplitude", "scale", "speed", "roughness", "foam", "algae"};
        const std::array values{look.amplitude, look.scale, look.speed,
                                look.roughness, look.foam,  look.algae};
        for (std::size_t at = 0; at < looks.size(); ++at) {
            form.number(looks[at], keys[at], values[at]);
        }
    }
}

void draw_sizes(const Form& form, const River& river, Knot knot, bool whole) {
    ImGui::PushID(whole ? "whole" : "point");
    for (const auto& [quantity, values] : {std::pair{&width, &River::width_m}, {&depth, &River::depth_m}}) {
        if (whole) { // the field stands for the largest
            knot.index = (river.*values).size() == river.points.size()
                             ? std::ranges::max_element(river.*values) - (river.*values).begin()
                             : 0;
        }
        if (double value = value_along(river, values, static_cast<double>(knot.index));
            number_field(*quantity, value)) {
            form.change(quantity->label, set_along(knot, values, value, whole));
        }
    }
    ImGui::PopID();
}

void draw_river(PanelState& ui, const Form& form, const Scene& scene, Item item) {
    static constexpr Quantity discharge{"Discharge", "%.1f m³/s", 0.1,
                                        0,           1e6,         "At its source. Tributaries add theirs"};
    static constexpr Quantity roughness{"Manning's n", "%.3f", 0.0005, 0.005, 1, "The bed's roughness"};
    static constexpr Quantity outflow{"Level at end", "%.2f m", 0.02, -12000, 12000};
    static constexpr std::array flows{"guided", "hydraulic"};
    const River& river = scene.rivers[item.index];
    if (!from_map_file(scene, item)) {
        draw_sizes(form, river, {item}, true);
    }
    form.number(discharge, "discharge_m3s", river.discharge_m3s.value_or(River::usual_discharge_m3s));
    form.one_of("Flow", "flow", flows.at(static_cast<std::size_t>(river.flow)), flows);
    explain("Guided flow is quick. Hydraulic flow solves the shallow-water equations, for eddies and true "
            "levels.");
    if (takes_outflow_level(river)) {
        form.number(roughness, "manning_n", river.manning_n);
        form.optional(outflow, "outflow_level_m", river.outflow_level_m, ui.session.baked_level_m(item));
    }
    form.flag("Carve a bed", "carve", river.carve, "Turn it off where the terrain has the real bed");
    ImGui::SameLine();
    if (ImGui::Button("Reverse")) {
        form.change("direction", reverse_river(item.index));
        ui.session.knot.reset(); // its number is now another point's
    }
    draw_water(ui, form, scene, river);
}

void draw_point(const Form& form, const Scene& scene, const Knot& knot) {
    static constexpr Quantity east{"East, x", "%.1f m", 0.2, -1e6, 1e6};
    static constexpr Quantity south{"South, z", "%.1f m", 0.2, -1e6, 1e6};
    const std::span<const Xz> points = rings_of(scene, knot.item)[knot.ring];
    heading(knot.item.kind == Kind::prop ? "Place"
                                         : fmt::format("Point {} of {}", knot.index + 1, points.size()));
    Xz place = points[knot.index];
    const bool moved = number_field(east, place.x);
    if (number_field(south, place.z) || moved) {
        form.change("place", move_point(knot, place));
    }
    if (knot.item.kind == Kind::river) {
        draw_sizes(form, scene.rivers[knot.item.index], knot, false);
    }
}

void draw_item(PanelState& ui, const Form& form, const Scene& scene, Item item) {
    static constexpr Quantity field_of_view{"Field of view", "%.1f°", 0.2, 1, 170, "From top to bottom"};
    switch (item.kind) {
    case Kind::river:
        draw_river(ui, form, scene, item);
        break;
    case Kind::lake: {
        const Lake& lake = scene.lakes[item.index];
        form.optional(level, "level_m", lake.level_m, ui.session.baked_level_m(item));
        form.number(depth, "depth_m", lake.depth_m);
        form.flag("Smooth shore", "smooth", lake.smooth,
                  "A spline joins the points, in place of straight lines");
        draw_water(ui, form, scene, lake);
        break;
    }
    case Kind::ocean:
        form.number(level, "level_m", scene.ocean->level_m);
        draw_water(ui, form, scene, *scene.ocean);
        break;
    case Kind::surface:
        form.number(depth, "depth_m", scene.surfaces[item.index].depth_m);
        draw_water(ui, form, scene, scene.surfaces[item.index]);
        break;
    case Kind::prop: {
        const PlacedProp& prop = scene.dressing.props[item.index];
        if (prop.kind != PropKind::model) {
            form.one_of("Kind", "kind", prop_names.at(static_cast<std::size_t>(prop.kind)), prop_names);
            form.number(size, "size_m", prop.size_m);
        }
        form.number(turn, "yaw_deg", prop.yaw_deg);
        break;
    }
    case Kind::camera:
        form.number(field_of_view, "fov_deg", scene.cameras[item.index].fov_deg);
        if (ImGui::Button("Look through it")) {
            ui.session.focus();
        }
        ImGui::SameLine();
        if (ImGui::Button("Move it here")) {
            form.change("camera", move_camera(item.index, ui.session.navigator.camera()));
        }
        break;
    }
}

/// False if the tool has none.
bool draw_tool_options(Tools& tools) {
    if (tools.tool() == Tool::river || tools.tool() == Tool::spring) {
        show("New river", faint_color);
        number_field(width, tools.river_width_m);
        return true;
    }
    if (tools.tool() == Tool::rock) {
        show("New prop", faint_color);
        begin_row("Kind");
        if (int kind = static_cast<int>(tools.prop_kind);
            ImGui::Combo("##kind", &kind, prop_names.data(), prop_names.size())) {
            tools.prop_kind = static_cast<PropKind>(kind);
            tools.prop_size_m = std::array{2.0, 4.0, 1.2, 10.0}.at(kind);
        }
        number_field(size, tools.prop_size_m);
        return true;
    }
    return false;
}

} // namespace

void draw_properties(PanelState& ui) {
    Session& session = ui.session;
    const std::shared_ptr<const Version> version = session.document.version(); // outlives an edit made below
    const Scene& scene = version->scene;
    if (draw_tool_options(ui.tools)) {
        return;
    }
    if (!session.selected || session.selected->index >= count_of(scene, session.selected->kind)) {
        show_wrapped(
            "Nothing is selected.\n\nFor a river, choose River and click from upstream to downstream. Or "
            "choose Spring and click once, high in a valley.\n\nFor a lake, choose Lake and click around "
            "its shore. Or choose Fill and click a hollow.\n\nF1 lists the keys.",
            faint_color);
        return;
    }
    const Item item = *session.selected;
    const Form form(ui, table_of(scene, item));
    if (from_map_file(scene, item)) {
        show_wrapped(name_of(scene, item));
        show_wrapped("It comes from a map file, and shares these properties with the rest of that file.",
                     faint_color);
        if (ImGui::Button("Make editable")) {
            form.change("map lines to points", write_out(item));
            session.select(std::nullopt);
        }
        explain("Writes the file's lines into the scene as points");
    } else if (std::string name = name_of(scene, item); item.kind != Kind::ocean && item.kind != Kind::prop) {
        begin_row("Name");
        if (ImGui::InputText("##name", &name)) {
            form.change("name", rename(item, name));
        }
    }
    draw_item(ui, form, scene, item);
    if (session.knot && exists(scene, *session.knot)) {
        draw_point(form, scene, *session.knot);
    }
    heading("");
    if (ImGui::Button(session.knot && item.kind != Kind::prop ? "Delete the point" : "Delete")) {
        ui.settle();
        session.delete_selection();
    }
}

void draw_world(PanelState& ui) {
    static constexpr Quantity speed{"Wind", "%.1f m/s", 0.05, 0, 40, "10 m above the water"};
    static constexpr Quantity bearing{"Wind from", "%.0f°", 1,
                                      -360,        360,     "A compass bearing: 270 blows from the west"};
    static constexpr Quantity fetch{"Fetch", "%.0f m", 100, 1, 2e7, "The open sea upwind"};
    static constexpr Quantity hour{"Time of day", "%.1f h", 0.05, 0, 24};
    static constexpr Quantity rain{"Rain", "%.2f of 1", 0.005, 0, 1};
    static constexpr Quantity thunder{"Thunder", "%.2f of 1", 0.005, 0, 1, "It counts as far as it rains"};
    static constexpr Quantity cell{"Bake cell", "%.1f m", 0.02,
                                   0.1,         16,       "The resolution near water. Larger is quicker"};
    static constexpr std::array dimensions{"open_world", "overworld", "the_nether", "the_end"};
    const std::shared_ptr<const Version> version = ui.session.document.version();
    const Scene& scene = version->scene;
    if (const Result<Environment> environment = scene_environment(scene)) {
        const EnvironmentState& state = environment->state;
        const Form form(ui, "environment");
        // A day has 24,000 ticks, and starts at six.
        if (double hours = static_cast<double>((state.day_time + 6000) % 24000) / 1000;
            number_field(hour, hours)) {
            form.set(hour.label, "day_time",
                     fmt::format("{}", (std::min(std::llround(1000 * hours), 23999LL) + 18000) % 24000));
        }
        form.number(rain, "rain_level", state.rain_level);
        form.number(thunder, "thunder_level", state.thunder_level);
        form.one_of("Sky", "dimension", state.dimension, dimensions);
    }
    const Form wind(ui, "wind");
    wind.number(speed, "speed_mps", scene.wind.speed_mps);
    wind.number(bearing, "from_deg", scene.wind.from_deg);
    heading("Sea");
    const Form sea(ui, "ocean");
    if (bool has_sea = scene.ocean.has_value(); ImGui::Checkbox("There is a sea", &has_sea)) {
        const double lowest_m = std::ranges::min(version->terrain->heights_m);
        has_sea ? sea.set("sea", "level_m", number_text(lowest_m < 0 ? 0 : lowest_m + 5, 0))
                : sea.change("sea", erase_key("ocean"));
    }
    if (scene.ocean) {
        sea.number(level, "level_m", scene.ocean->level_m);
        wind.number(fetch, "fetch_m", scene.wind.fetch_m);
    }
    heading("Bake");
    Form(ui, "bake").number(cell, "cell_m", scene.bake_cell_m);
    Form(ui, "dressing")
        .flag("Boulders, logs, reeds and trees", "built_in", scene.dressing.built_in_rules,
              "Strews them along all water");
    const Xz size_m = scene.terrain.size_m();
    show_wrapped(fmt::format("The terrain is {:.0f} by {:.0f} m, with a sample every {:.3g} m.", size_m.x,
                             size_m.z, scene.terrain.cell_m.x),
                 faint_color);
}

} // namespace tarn::editor
