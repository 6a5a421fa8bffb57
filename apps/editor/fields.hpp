// The control for a key, from its row. Each returns whether the user changed the value.
#pragma once

#include "scene/key.hpp"

namespace tarn::editor {

void begin_row(std::string_view label);

/// Beside a field that has left it room.
bool automatic_box(std::string_view label, bool& automatic, std::string_view meaning);
float automatic_box_width();

bool number_fields(const keys::Key& key, std::span<double> values);
bool number_field(const keys::Key& key, double& value);
bool choice_field(const keys::Key& key, std::string& value);
bool color_field(const keys::Key& key, std::span<double> linear);
bool value_field(const keys::Key& key, keys::Value& value);

/// Names, waters, files and points have controls of their own.
bool has_field(const keys::Key& key);

/// What the field of a key that is not stated starts from.
keys::Value first_value(const keys::Key& key);
int decimals_of(const keys::Key& key);

/// For a field that is no key of a scene.
keys::Key quantity(std::string_view label, keys::Allowed allowed, std::string_view unit, double step,
                   std::string_view meaning = "");

} // namespace tarn::editor
