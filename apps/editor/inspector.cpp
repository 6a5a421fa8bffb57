// The forms that edit the scene: the selection's properties, and the world's.
#include "editor/panels.hpp"

#include "editor/fields.hpp"
#include "io/files.hpp"

#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

namespace tarn::editor {
namespace {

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

    void set(std::string_view label, std::string_view key, std::string value) const {
        change(label, set_key(path_of(key), std::move(value)));
    }

    /// `baked` stands in for the value of a key that is not stated.
    void field(const keys::Key& key, keys::Value value, const keys::Value& baked = {}) const {
        const bool stated = keys::is_stated(value);
        if (!stated && !key.binding.optional) {
            return;
        }
        if (!stated) {
            value = keys::is_stated(baked) ? baked : first_value(key);
        }
        ImGui::PushID(key.name.data(), key.name.data() + key.name.size());
        bool changed = value_field(key, value);
        bool automatic = !stated;
        if (key.binding.optional) {
            begin_row("");
            if (ImGui::Checkbox("Automatic", &automatic)) {
                changed = !automatic;
                if (automatic) {
                    change(key.label(), erase_key(path_of(key.name)));
                }
            }
            explain(keys::plain(fmt::format("The bake chooses: {}.", key.notes.otherwise)));
        }
        if (changed) {
            set(key.label(), key.name, io::value_text(value, key.type, {std::max(decimals_of(key), 3)}));
        }
        ImGui::PopID();
    }

    /// Of every key that the bake heeds, but `elsewhere`. Levels that are not stated show `baked_level_m`.
    template <class Owner>
    void fields(const keys::Table<Owner>& table, const Owner& owner, std::string_view elsewhere = {},
                const keys::Value& baked_level_m = {}) const {
        for (const keys::Key& key : table.keys) {
            if (has_field(key) && key.name != elsewhere && key.is_used(&owner)) {
                field(key, key.get(&owner), key.name.ends_with("level_m") ? baked_level_m : keys::Value{});
            }
        }
    }

private:
    [[nodiscard]] std::string path_of(std::string_view key) const {
        return fmt::format("{}.{}", table_, key);
    }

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
        form.fields(keys::look(), look);
    }
}

void draw_sizes(const Form& form, const River& river, Knot knot, bool whole) {
    ImGui::PushID(whole ? "whole" : "point");
    for (const keys::Key& key : keys::river().keys) {
        if (key.type.form != keys::Form::per_point) {
            continue;
        }
        const auto values = key.member<RiverValues>();
        if (whole) { // the field stands for the largest
            knot.index = (river.*values).size() == river.points.size()
                             ? std::ranges::max_element(river.*values) - (river.*values).begin()
                             : 0;
        }
        if (double value = value_along(river, values, static_cast<double>(knot.index));
            number_field(key, value)) {
            form.change(key.label(), set_along(knot, values, value, whole));
        }
    }
    ImGui::PopID();
}

void draw_river(PanelState& ui, const Form& form, const Scene& scene, Item item) {
    const River& river = scene.rivers[item.index];
    if (!from_map_file(scene, item)) {
        draw_sizes(form, river, {item}, true);
    }
    form.fields(keys::river(), river, {}, ui.session.baked_level_m(item));
    if (ImGui::Button("Reverse")) {
        form.change("direction", reverse_river(item.index));
        ui.session.knot.reset(); // its number is now another point's
    }
    draw_water(ui, form, scene, river);
}

void draw_point(const Form& form, const Scene& scene, const Knot& knot) {
    static const keys::Key east = quantity("East, x", {-keys::reach_m, keys::reach_m}, "m", 0.2);
    static const keys::Key south = quantity("South, z", {-keys::reach_m, keys::reach_m}, "m", 0.2);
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
    switch (item.kind) {
    case Kind::river:
        draw_river(ui, form, scene, item);
        break;
    case Kind::lake:
        form.fields(keys::lake(), scene.lakes[item.index], {}, ui.session.baked_level_m(item));
        draw_water(ui, form, scene, scene.lakes[item.index]);
        break;
    case Kind::ocean:
        form.fields(keys::ocean(), *scene.ocean);
        draw_water(ui, form, scene, *scene.ocean);
        break;
    case Kind::surface:
        form.fields(keys::surface(), scene.surfaces[item.index]);
        draw_water(ui, form, scene, scene.surfaces[item.index]);
        break;
    case Kind::prop: {
        const PlacedProp& prop = scene.dressing.props[item.index];
        form.fields(keys::prop(), prop, "size_m");
        if (prop.kind != PropKind::model) { // whose size is a scale
            form.field(keys::built_in_size(keys::prop()["size_m"]), prop.size_m);
        }
        break;
    }
    case Kind::camera:
        form.fields(keys::camera(), scene.cameras[item.index]);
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
        number_field(keys::river()["width_m"], tools.river_width_m);
        return true;
    }
    if (tools.tool() == Tool::rock) {
        show("New prop", faint_color);
        const keys::Key& kinds = keys::prop()["kind"];
        if (std::string kind(name_of(tools.prop_kind)); choice_field(kinds, kind)) {
            constexpr double new_boulder_m = 2; // large enough to part a stream
            tools.prop_kind = keys::Member<PropKind>::make(kind, kinds);
            tools.prop_size_m = tools.prop_kind == PropKind::boulder
                                    ? new_boulder_m
                                    : keys::usual_prop_sizes_m.at(static_cast<std::size_t>(tools.prop_kind));
        }
        number_field(keys::built_in_size(keys::prop()["size_m"]), tools.prop_size_m);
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
    static const keys::Key hour = quantity("Time of day", {0, 24}, "h", 0.1);
    // A state file's keys.
    static const keys::Key rain{
        "rain_level", keys::types::number, {0, 1}, "", {.label = "Rain", .unit = "of 1"}};
    static const keys::Key thunder{"thunder_level",
                                   keys::types::number,
                                   {0, 1},
                                   "It counts as far as it rains.",
                                   {.label = "Thunder", .unit = "of 1"}};
    static const keys::Key sky{"dimension",
                               keys::types::text,
                               {.choices = {"open_world", "overworld", "the_nether", "the_end"}},
                               "The dimension.",
                               {.label = "Sky"}};
    const std::shared_ptr<const Version> version = ui.session.document.version();
    const Scene& scene = version->scene;
    if (const Result<Environment> environment = scene_environment(scene)) {
        const EnvironmentState& state = environment->state;
        const Form form(ui, "environment");
        // A day has 24,000 ticks, and starts at six.
        if (double hours = static_cast<double>((state.day_time + 6000) % 24000) / 1000;
            number_field(hour, hours)) {
            form.set(hour.label(), "day_time",
                     fmt::format("{}", (std::min(std::llround(1000 * hours), 23999LL) + 18000) % 24000));
        }
        form.field(rain, double{state.rain_level});
        form.field(thunder, double{state.thunder_level});
        form.field(sky, state.dimension);
    }
    const Form wind(ui, "wind");
    wind.fields(keys::wind(), scene.wind, "fetch_m");
    heading("Sea");
    const Form sea(ui, "ocean");
    if (bool has_sea = scene.ocean.has_value(); ImGui::Checkbox("There is a sea", &has_sea)) {
        const double lowest_m = std::ranges::min(version->terrain->heights_m);
        has_sea ? sea.set("sea", "level_m", number_text(lowest_m < 0 ? 0 : lowest_m + 5, 0))
                : sea.change("sea", erase_key("ocean"));
    }
    if (scene.ocean) {
        sea.field(keys::ocean()["level_m"], scene.ocean->level_m);
        wind.field(keys::wind()["fetch_m"], scene.wind.fetch_m);
    }
    heading("Bake");
    Form(ui, "bake").fields(keys::bake(), scene);
    Form(ui, "dressing")
        .fields(keys::dressing(), scene.dressing, scene.dressing.source.table.empty() ? "seed" : "");
    const Xz size_m = scene.terrain.size_m();
    show_wrapped(fmt::format("The terrain is {:.0f} by {:.0f} m, with a sample every {:.3g} m.", size_m.x,
                             size_m.z, scene.terrain.cell_m.x),
                 faint_color);
}

} // namespace tarn::editor
