// Writes a scene's values as TOML, by their rows.
#pragma once

#include "scene/keys.hpp"

namespace tarn::io {

/// A table's keys with their values as TOML.
using Entries = std::vector<std::pair<std::string, std::string>>;

struct Writing {
    std::optional<int> decimals{};       // by default all that a number needs
    std::optional<int> point_decimals{}; // in lists of points
    std::vector<std::string_view> even_if_default{};
};

double rounded(double value, int decimals);

/// On one line, or on several if there are more than `per_line` items.
std::string list_text(std::span<const std::string> items, std::size_t per_line);

/// Empty for a value that is not stated.
std::string value_text(const keys::Value& value, const keys::Type& type, const Writing& writing = {});

/// The keys that are required or differ from their defaults, with long lists last.
Entries entries_of(const keys::AnyTable& table, const void* owner, const Writing& writing);

template <class Owner>
Entries entries_of(const keys::Table<Owner>& table, const Owner& owner, const Writing& writing = {}) {
    return entries_of(static_cast<const keys::AnyTable&>(table), &owner, writing);
}

} // namespace tarn::io
