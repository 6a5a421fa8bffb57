#include "editor/fields.hpp"

#include "editor/panels.hpp"

#include <fmt/core.h>
#include <glm/gtc/color_space.hpp>

#include <cfloat>
#include <cmath>

namespace tarn::editor {
namespace {

constexpr int steps_in_a_range = 400; // of a drag, for a key that gives no step
constexpr double largest_usual_step = 0.1;

double step_of(const keys::Key& key) {
    return key.notes.step > 0
               ? key.notes.step
               : std::min((key.allowed.highest - key.allowed.lowest) / steps_in_a_range, largest_usual_step);
}

bool tuple_or_choice_field(const keys::Key& key, keys::Value& value) {
    constexpr std::string_view as_numbers = "uniform";
    keys::Key kinds = key;
    kinds.allowed.choices.insert(kinds.allowed.choices.begin(), as_numbers);
    auto* numbers = std::get_if<keys::Numbers>(&value);
    if (std::string kind = numbers != nullptr ? std::string(as_numbers) : std::get<std::string>(value);
        choice_field(kinds, kind)) {
        value = kind == as_numbers ? keys::Value{keys::Numbers(key.type.most)} : kind;
        return true;
    }
    kinds.notes.label = "East, south";
    return numbers != nullptr && number_fields(kinds, *numbers);
}

} // namespace

int decimals_of(const keys::Key& key) {
    return std::max(static_cast<int>(std::ceil(-std::log10(1.01 * step_of(key)))), 0);
}

keys::Key quantity(std::string_view label, keys::Allowed allowed, std::string_view unit, double step,
                   std::string_view meaning) {
    return {label,
            keys::types::number,
            std::move(allowed),
            meaning,
            {.label = label, .unit = unit, .step = step}};
}

void begin_row(std::string_view label) {
    ImGui::AlignTextToFramePadding();
    show(label);
    ImGui::SameLine(6.6F * ImGui::GetFontSize());
}

bool automatic_box(std::string_view label, bool& automatic, std::string_view meaning) {
    ImGui::SameLine();
    const bool changed = ImGui::Checkbox("Auto", &automatic);
    mark_control(fmt::format("{} auto", label));
    explain(keys::plain(meaning));
    return changed;
}

float automatic_box_width() {
    return ImGui::GetFrameHeight() + ImGui::CalcTextSize("Auto").x + 2 * ImGui::GetStyle().ItemSpacing.x;
}

bool number_fields(const keys::Key& key, std::span<double> values) {
    const std::string label = key.label();
    const std::string_view unit = values.size() == 1 ? key.unit() : "";
    const std::string format =
        fmt::format("%.{}f{}{}", decimals_of(key), unit.empty() || unit == "°" ? "" : " ", unit);
    const double step = step_of(key);
    const double least =
        std::max(key.allowed.lowest + (key.allowed.above_lowest ? std::min(step, 1.0) : 0), -DBL_MAX / 4);
    const double most = std::min(key.allowed.highest, DBL_MAX / 4);
    ImGui::PushID(label.c_str());
    begin_row(label);
    const bool changed = ImGui::DragScalarN("", ImGuiDataType_Double, values.data(),
                                            static_cast<int>(values.size()), static_cast<float>(step), &least,
                                            &most, format.c_str(), ImGuiSliderFlags_AlwaysClamp);
    mark_control(label);
    explain(fmt::format("{}{}Drag sideways, or click to type.", keys::plain(key.meaning),
                        key.meaning.empty() ? "" : " "));
    ImGui::PopID();
    return changed;
}

bool number_field(const keys::Key& key, double& value) {
    return number_fields(key, {&value, 1});
}

bool choice_field(const keys::Key& key, std::string& value) {
    bool changed = false;
    begin_row(key.label());
    ImGui::PushID(key.label().c_str());
    if (ImGui::BeginCombo("##choice", value.c_str(), ImGuiComboFlags_HeightLarge)) {
        for (int id = 0; const std::string_view option : key.allowed.choices) {
            if (choice(option, id++, option == value)) {
                value = option;
                changed = true;
            }
        }
        ImGui::EndCombo();
    }
    ImGui::PopID();
    mark_control(key.label());
    explain(keys::plain(key.meaning));
    return changed;
}

bool color_field(const keys::Key& key, std::span<double> linear) {
    glm::vec3 shown = glm::convertLinearToSRGB(glm::vec3(linear[0], linear[1], linear[2]));
    begin_row(key.label());
    ImGui::PushID(key.label().c_str());
    const bool changed =
        ImGui::ColorEdit3("", &shown.r, ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions);
    ImGui::PopID();
    mark_control(key.label());
    explain(keys::plain(key.meaning) + " It is shown as sRGB.");
    for (int channel = 0; changed && channel < 3; ++channel) {
        linear[channel] = glm::convertSRGBToLinear(shown)[channel];
    }
    return changed;
}

bool value_field(const keys::Key& key, keys::Value& value) {
    if (key.type.form == keys::Form::tuple_or_choice) {
        return tuple_or_choice_field(key, value);
    }
    if (auto* number = std::get_if<double>(&value)) {
        return number_field(key, *number);
    }
    if (auto* numbers = std::get_if<keys::Numbers>(&value)) {
        const bool is_color = key.type.words == keys::types::rgb.words && key.allowed.highest == 1;
        return is_color ? color_field(key, *numbers) : number_fields(key, *numbers);
    }
    if (auto* text = std::get_if<std::string>(&value)) {
        return choice_field(key, *text);
    }
    bool changed = false;
    if (auto* flag = std::get_if<bool>(&value)) {
        changed = checkbox(key.label(), *flag);
    } else if (auto* whole = std::get_if<std::int64_t>(&value)) {
        begin_row(key.label());
        changed = ImGui::DragScalar("##whole", ImGuiDataType_S64, whole, static_cast<float>(step_of(key)));
    }
    explain(keys::plain(key.meaning));
    return changed;
}

bool has_field(const keys::Key& key) {
    using keys::Form;
    const Form form = key.type.form;
    return key.is_bound() &&
           (form == Form::flag || form == Form::integer || form == Form::number || form == Form::tuple ||
            form == Form::interval || form == Form::tuple_or_choice ||
            (!key.allowed.choices.empty() && !key.allowed.others_too));
}

keys::Value first_value(const keys::Key& key) {
    const double number =
        std::min(std::max(0.0, key.allowed.lowest + (key.allowed.above_lowest ? 1 : 0)), key.allowed.highest);
    if (keys::is_stated(key.notes.usual)) {
        return key.notes.usual;
    }
    switch (key.type.form) {
    case keys::Form::flag:
        return false;
    case keys::Form::integer:
        return static_cast<std::int64_t>(number);
    case keys::Form::number:
        return number;
    case keys::Form::text:
        return std::string(key.allowed.choices.front());
    default:
        return keys::Numbers(key.type.most, number);
    }
}

} // namespace tarn::editor
