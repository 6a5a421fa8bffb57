#include "editor/form.hpp"

#include "io/files.hpp"

#include <fmt/core.h>

namespace tarn::editor {

Form::Form(PanelState& ui, std::string table) : ui_(ui), table_(std::move(table)) {
    ImGui::PushID(table_.c_str());
}

Form::~Form() {
    ImGui::PopID();
}

std::string Form::path_of(std::string_view key) const {
    return fmt::format("{}.{}", table_, key);
}

void Form::change(std::string_view label, const Edit& edit) const {
    const std::string step = "Change " + io::lower_case(std::string(label));
    if (ui_.editing != step) {
        ui_.settle();
    }
    ui_.session.preview(edit);
    ui_.editing = step;
}

void Form::set(std::string_view label, std::string_view key, std::string value) const {
    change(label, set_key(path_of(key), std::move(value)));
}

void Form::field(const keys::Key& key, keys::Value value) const {
    static const keys::AnyTable no_others;
    field(no_others, key, std::move(value));
}

void Form::field(const keys::AnyTable& rows, const keys::Key& key, keys::Value value,
                 const keys::Value& baked) const {
    constexpr int least_decimals = 4;
    const bool stated = keys::is_stated(value);
    const bool optional =
        key.binding.optional || keys::is_stated(baked) || (!key.is_bound() && !key.notes.otherwise.empty());
    if (!stated && !optional) {
        return;
    }
    if (!stated) {
        value = keys::is_stated(baked) ? baked : first_value(key);
    }
    ImGui::PushID(key.name.data(), key.name.data() + key.name.size());
    ImGui::PushItemWidth(optional ? -automatic_box_width() : -1);
    bool changed = value_field(key, value);
    ImGui::PopItemWidth();
    if (bool automatic = !stated;
        optional &&
        automatic_box(key.label(), automatic, fmt::format("Left unstated: {}.", key.notes.otherwise))) {
        changed = !automatic;
        if (automatic) {
            change(key.label(), state_key(table_, rows, key.name, ""));
        }
    }
    if (changed) {
        change(key.label(),
               state_key(table_, rows, key.name,
                         io::value_text(value, key.type, {std::max(decimals_of(key), least_decimals)})));
    }
    ImGui::PopID();
}

void Form::text_field(const keys::AnyTable& rows, std::string_view key, const keys::Value& baked) const {
    const SceneText text(ui_.session.document.version()->text);
    const keys::Key& row = rows[key];
    keys::Value value;
    if (text.get(path_of(key)) || row.notes.otherwise.empty()) {
        const keys::Numbers numbers = stated_numbers(text, table_, row);
        value = row.type.form == keys::Form::number ? keys::Value{numbers.at(0)} : numbers;
    }
    field(rows, row, std::move(value), baked);
}

} // namespace tarn::editor
