// The forms that edit the scene: the selection's properties, and the world's.
#include "editor/form.hpp"
#include "io/meshes/model_size.hpp"

#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

namespace tarn::editor {
namespace {

/// For the whole river, each field stands for the largest.
void draw_point_values(const PanelState& ui, const Form& form, const River& river, Knot knot, bool whole) {
    ImGui::PushID(whole ? "whole" : "point");
    for (keys::Key key : keys::river().keys) {
        if (key.type.form != keys::Form::per_point) {
            continue;
        }
        const auto values = key.member<RiverValues>();
        const std::vector<double> each = at_each_point(river, values);
        if (whole) {
            knot.index = std::ranges::max_element(
                             each, {}, [](double value) { return std::isnan(value) ? -HUGE_VAL : value; }) -
                         each.begin();
        }
        const std::string label = whole ? key.label() : key.label() + " here";
        key.notes.label = label;
        bool automatic = std::isnan(each[knot.index]);
        double value = automatic ? ui.session.land.surface_at(river.points[knot.index]).y : each[knot.index];
        ImGui::PushID(label.c_str());
        ImGui::PushItemWidth(key.allowed.gaps ? -automatic_box_width() : -1);
        if (number_field(key, value)) {
            form.change(label, set_along(knot, values, value, whole));
        }
        if (key.allowed.gaps &&
            automatic_box(label, automatic, "Left unstated, it follows from the ground.")) {
            form.change(label, set_along(knot, values, automatic ? NAN : value, whole));
        }
        ImGui::PopItemWidth();
        ImGui::PopID();
    }
    ImGui::PopID();
}

void draw_river(PanelState& ui, const Form& form, const Scene& scene, Item item) {
    const River& river = scene.rivers[item.index];
    if (!from_map_file(scene, item)) {
        draw_point_values(ui, form, river, {item}, true);
    }
    form.fields(keys::river(), river, {}, ui.session.baked_level_m(item));
    if (button("Reverse")) {
        form.change("direction", reverse_river(item.index));
        ui.session.knot.reset(); // its number is now another point's
    }
    draw_water_choice(ui, form, scene, item, &river.look);
}

void draw_point(const PanelState& ui, const Form& form, const Scene& scene, const Knot& knot) {
    static const keys::Key east = quantity("East, x", {-keys::reach_m, keys::reach_m}, "m", 0.2);
    static const keys::Key south = quantity("South, z", {-keys::reach_m, keys::reach_m}, "m", 0.2);
    const std::span<const Xz> points = rings_of(scene, knot.item)[knot.ring];
    heading(fmt::format("Point {} of {}", knot.index + 1, points.size()));
    Xz place = points[knot.index];
    const bool moved = number_field(east, place.x);
    if (number_field(south, place.z) || moved) {
        form.change("place", move_point(knot, place));
    }
    if (knot.item.kind == Kind::river) {
        draw_point_values(ui, form, scene.rivers[knot.item.index], knot, false);
    }
    heading(name_of(scene, knot.item));
}

void draw_flood(Session& session) {
    if (button("Start again")) {
        session.view.playing |= session.check(session.flood.restart());
    }
    show_wrapped(
        fmt::format("Live water has run for {:.0f} s. It runs with Play, and starts again after an edit.",
                    session.flood.time_s()),
        faint_color);
}

void draw_item(PanelState& ui, const Form& form, const Scene& scene, Item item) {
    switch (item.kind) {
    case Kind::river:
        draw_river(ui, form, scene, item);
        break;
    case Kind::lake:
        form.fields(keys::lake(), scene.lakes[item.index], {}, ui.session.baked_level_m(item));
        draw_water_choice(ui, form, scene, item, &scene.lakes[item.index].look);
        break;
    case Kind::ocean:
        form.fields(keys::ocean(), *scene.ocean);
        draw_water_choice(ui, form, scene, item, &scene.ocean->look);
        break;
    case Kind::surface:
        form.text_field(keys::surface(), "position");
        form.text_field(keys::surface(), "yaw_deg");
        form.fields(keys::surface(), scene.surfaces[item.index]);
        draw_water_choice(ui, form, scene, item, &scene.surfaces[item.index].look);
        break;
    case Kind::paint:
        form.fields(keys::paint(), scene.paints[item.index]);
        draw_water_choice(ui, form, scene, item, nullptr);
        break;
    case Kind::fall:
        form.fields(keys::fall(), scene.falls[item.index]);
        break;
    case Kind::lamp:
        form.fields(keys::lamp(), scene.lamps[item.index]);
        break;
    case Kind::live:
        form.fields(keys::live(), scene.live_regions[item.index]);
        draw_water_choice(ui, form, scene, item, nullptr);
        draw_flood(ui.session);
        break;
    case Kind::gate:
        form.fields(keys::gate(), scene.gates[item.index]);
        if (const bool is_shut = ui.session.flood.is_shut(item.index); button(is_shut ? "Open" : "Shut")) {
            ui.session.view.playing |= ui.session.check(
                ui.session.flood.move_gate(item.index, is_shut, scene.gates[item.index].opening_s));
        }
        explain("Tries it now, and leaves the scene as it is");
        draw_flood(ui.session);
        break;
    case Kind::spring:
        form.fields(keys::spring(), scene.springs[item.index]);
        draw_flood(ui.session);
        break;
    case Kind::water:
        draw_water_type(ui, form, scene.waters[item.index]);
        break;
    case Kind::prop: {
        const PlacedProp& prop = scene.dressing.props[item.index];
        form.text_field(keys::prop(), "position");
        form.fields(keys::prop(), prop, "size_m");
        if (prop.kind == PropKind::model) { // whose size is a scale
            form.text_field(keys::prop(), "size_m", io::longest_side_m(scene.dressing.models.at(prop.model)));
        } else {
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

void draw_waves_and_tide(PanelState& ui, const Form& wind, const Scene& scene) {
    static const keys::Key tide = quantity("Tide now", {-100, 100}, "m", 0.02,
                                           "Shows the sea at another level, as far as it is baked for.");
    number_field(tide, ui.session.view.tide_m);
    for (const std::string_view name : {"fetch_m", "height_m", "period_s"}) {
        if (const keys::Key& key = keys::wind()[name]; key.is_used(&scene.wind)) {
            wind.field(keys::wind(), key, key.get(&scene.wind));
        }
    }
    for (std::size_t index = 0; index < scene.swells.size(); ++index) {
        const Form form(ui, fmt::format("swell[{}]", index));
        heading(fmt::format("Swell {}", index + 1));
        form.fields(keys::swell(), scene.swells[index]);
        if (button("Remove the swell")) {
            form.change("swell", erase_key(form.table()));
        }
    }
    if (scene.swells.size() < most_swells && button("Add a swell")) {
        wind.change("swell", add_swell({1, 12, scene.wind.from_deg}));
    }
}

void draw_several(PanelState& ui, std::span<const Item> items) {
    show_wrapped(fmt::format("{} things are selected. Drag the handles in their middle to move or turn them.",
                             items.size()),
                 faint_color);
    const auto offer = [&](const char* name, void (Session::*command)()) {
        if (button(name)) {
            ui.settle();
            (ui.session.*command)();
        }
    };
    offer("Duplicate", &Session::duplicate_selection);
    offer("Delete", &Session::delete_selection);
    if (items.size() == 2 && std::ranges::count(items, Kind::river, &Item::kind) == 2) {
        offer("Join", &Session::join_selection);
    }
}

} // namespace

void draw_properties(PanelState& ui) {
    Session& session = ui.session;
    const std::shared_ptr<const Version> version = session.document.version(); // outlives an edit made below
    const Scene& scene = version->scene;
    if (draw_tool_options(ui)) {
        return;
    }
    if (const std::vector<Item> items = session.selection(); items.size() > 1) {
        draw_several(ui, items);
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
    if (session.knot && exists(scene, *session.knot)) {
        draw_point(ui, form, scene, *session.knot);
    }
    if (from_map_file(scene, item)) {
        show_wrapped(name_of(scene, item));
        show_wrapped("It comes from a map file, and shares these properties with the rest of that file.",
                     faint_color);
        if (ImGui::Button("Make editable")) {
            form.change("map lines to points", write_out(item));
            session.select(std::nullopt);
        }
        explain("Writes the file's lines into the scene as points");
    } else if (std::string name = name_of(scene, item); has_name(item.kind)) {
        begin_row("Name");
        if (ImGui::InputText("##name", &name)) {
            form.change("name", rename(item, name));
        }
        mark_control("Name");
    }
    draw_item(ui, form, scene, item);
    heading("");
    if (button(session.knot ? "Delete the point" : "Delete")) {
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
    wind.field(keys::wind()["speed_mps"], scene.wind.speed_mps);
    wind.field(keys::wind()["from_deg"], scene.wind.from_deg);
    heading("Sea");
    const Form sea(ui, "ocean");
    if (bool has_sea = scene.ocean.has_value(); ImGui::Checkbox("There is a sea", &has_sea)) {
        const double lowest_m = std::ranges::min(version->terrain->heights_m);
        has_sea ? sea.set("sea", "level_m", number_text(lowest_m < 0 ? 0 : lowest_m + 5, 0))
                : sea.change("sea", erase_key("ocean"));
    }
    if (scene.ocean) {
        sea.field(keys::ocean()["level_m"], scene.ocean->level_m);
        draw_waves_and_tide(ui, wind, scene);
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
