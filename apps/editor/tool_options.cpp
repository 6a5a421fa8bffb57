// What the properties show while a tool makes new things.
#include "editor/form.hpp"
#include "io/files.hpp"

namespace tarn::editor {
namespace {

void draw_prop_options(Tools& tools) {
    constexpr double new_boulder_m = 2; // large enough to part a stream
    const keys::Key& kinds = keys::prop()["kind"];
    if (std::string kind(name_of(tools.prop_kind)); choice_field(kinds, kind)) {
        tools.prop_kind = keys::Member<PropKind>::make(kind, kinds);
        tools.prop_size_m = tools.prop_kind == PropKind::boulder
                                ? new_boulder_m
                                : keys::usual_prop_sizes_m.at(static_cast<std::size_t>(tools.prop_kind));
    }
    number_field(keys::built_in_size(keys::prop()["size_m"]), tools.prop_size_m);
}

void draw_brush(const Scene& scene, Brush& brush) {
    using Purpose = Brush::Purpose;
    static const keys::Key purposes{
        "paints", keys::types::text, {.choices = {"flow", "foam", "waves", "water", "dry"}}};
    const keys::AnyTable& rows = keys::paint();
    if (auto name = std::get<std::string>(keys::Member<Purpose>::get(brush.purpose, purposes));
        choice_field(purposes, name)) {
        brush.purpose = keys::Member<Purpose>::make(name, purposes);
    }
    if (brush.purpose == Purpose::flow) {
        number_field(rows["speed_mps"], brush.speed_mps);
    } else if (brush.purpose == Purpose::foam) {
        number_field(rows["foam"], brush.foam);
    } else if (brush.purpose == Purpose::waves) {
        number_field(rows["waves"], brush.waves);
    } else if (brush.purpose == Purpose::water) {
        keys::Key waters = rows["water"];
        waters.allowed.choices.clear();
        std::ranges::transform(waters_of(scene), std::back_inserter(waters.allowed.choices),
                               &WaterType::name);
        choice_field(waters, brush.water);
    }
    number_field(rows["width_m"], brush.width_m);
    number_field(rows["fade_m"], brush.fade_m);
}

} // namespace

bool draw_tool_options(PanelState& ui) {
    Tools& tools = ui.tools;
    switch (tools.tool()) {
    case Tool::river:
    case Tool::spring:
        show("New river", faint_color);
        number_field(keys::river()["width_m"], tools.river_width_m);
        return true;
    case Tool::rock:
        show("New prop", faint_color);
        draw_prop_options(tools);
        return true;
    case Tool::paint:
        show("Brush", faint_color);
        draw_brush(ui.session.scene(), tools.brush);
        return true;
    case Tool::fall:
        show("New fall", faint_color);
        number_field(keys::fall()["drop_m"], tools.fall_drop_m);
        return true;
    case Tool::mesh:
        show_wrapped(tools.mesh_file.empty() ? "No mesh" : io::utf8(tools.mesh_file.filename()), faint_color);
        if (button("Choose a file")) {
            ui.session.show(Dialog::choose_mesh);
        }
        checkbox("It is water", tools.mesh_is_water);
        return true;
    default:
        return false;
    }
}

} // namespace tarn::editor
