// Choosing a water type, and editing one of the scene's own.
#include "editor/form.hpp"
#include "io/files.hpp"

#include <algorithm>

namespace tarn::editor {
namespace {

/// Looking down on a grey bed.
Color swatch_color(const WaterType& water, double depth_m) {
    constexpr float exposure = 3;
    const glm::vec3 glow(water.look.glow_red, water.look.glow_green, water.look.glow_blue);
    const glm::vec3 light = exposure * to_glm(appearance_of(water, depth_m).color.value()) + glow;
    const glm::vec3 shown =
        glm::pow(light / std::max({light.r, light.g, light.b, 1.0F}), glm::vec3(1 / 2.2F));
    return ImGui::ColorConvertFloat4ToU32({shown.r, shown.g, shown.b, 1});
}

void draw_swatch(const WaterType& water) {
    const ImVec2 from = ImGui::GetItemRectMin();
    const ImVec2 to = ImGui::GetItemRectMax();
    const Color shallow = swatch_color(water, 0.7);
    const Color deep = swatch_color(water, 10);
    const ImVec4 clip(from.x, from.y, to.x, to.y);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilledMultiColor(from, to, shallow, shallow, deep, deep);
    list.AddText(nullptr, 0, {from.x + 3, to.y - ImGui::GetFontSize() - 2}, white, water.name.c_str(),
                 nullptr, 0, &clip);
}

} // namespace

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

void draw_water_choice(PanelState& ui, const Form& form, const Scene& scene, Item item,
                       const std::optional<WaterLook>* look) {
    heading("Water");
    constexpr int columns = 4;
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    const ImVec2 box((ImGui::GetContentRegionAvail().x + gap) / columns - gap, ui.pixels(32));
    const WaterType* chosen = nullptr;
    for (int index = 0; const WaterType* water : waters_of(scene)) {
        if (index % columns > 0) {
            ImGui::SameLine();
        }
        const bool is_chosen = water->name == water_of(scene, item);
        ImGui::PushID(index++);
        if (ImGui::InvisibleButton("swatch", box)) {
            is_chosen&& look == nullptr ? form.change("water", erase_key(form.table() + ".water"))
                                        : form.set("water", "water", io::quoted_text(water->name));
        }
        ImGui::PopID();
        mark_control(water->name);
        draw_swatch(*water);
        if (is_chosen) {
            chosen = water;
            ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                                chosen_color, 0, 0, ui.pixels(2.5));
        }
    }
    if (chosen == nullptr) {
        return;
    }
    if (button("New type like this")) {
        ui.settle();
        if (ui.session.apply("Add water type", add_water(item, chosen->name))) {
            ui.session.select_newest(Kind::water);
        }
    }
    explain("One of the scene's own, whose colour and visibility you can set");
    if (look != nullptr && ImGui::CollapsingHeader("Waves and foam")) {
        form.fields(keys::look(), look->value_or(chosen->look));
    }
}

void draw_water_type(PanelState& ui, const Form& form, const WaterType& water) {
    const keys::AnyTable& rows = keys::water();
    const SceneText text(ui.session.document.version()->text);
    const bool has_color = text.get(form.table() + ".color").has_value();
    const bool has_depth = text.get(form.table() + ".color_depth_m").has_value();
    const Appearance seen = appearance_of(
        water, has_depth ? std::optional(stated_numbers(text, form.table(), rows["color_depth_m"]).at(0))
                         : std::nullopt);
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, ui.pixels(40)});
    draw_swatch(water);
    form.text_field(rows, "color", keys::Member<Vec3>::get(seen.color.value(), rows["color"]));
    if (has_color) {
        form.text_field(rows, "color_depth_m");
    }
    form.text_field(rows, "visibility_m", seen.visibility_m.value());
    form.fields(keys::look(), water.look);
    if (ImGui::CollapsingHeader("Optics")) {
        for (const std::string_view key : {"absorption_per_m", "scattering_per_m", "backscatter_share"}) {
            form.field(rows, rows[key], rows[key].get(&water));
        }
    }
}

} // namespace tarn::editor
