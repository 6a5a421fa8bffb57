#include "io/scene/keys.hpp"

#include "core/suggest.hpp"
#include "io/text.hpp"

#include <fmt/core.h>

namespace tarn::io {
namespace fs = std::filesystem;
namespace {

using keys::Form;
using keys::Key;
using keys::Value;

template <class T>
Value value_of(std::optional<T> read) {
    return read ? Value{*std::move(read)} : Value{};
}

void check_presence(const SceneTable& table, const Key& key) {
    const keys::Notes& notes = key.notes;
    const bool has = table.has(key.name);
    if (notes.required && !has) {
        table.fail(key.name, fmt::format("is missing; give it as {}", key.words()));
    } else if (!notes.unless.empty() && has && table.has(notes.unless)) {
        table.fail(notes.unless, fmt::format("cannot go with {}; remove one of them", key.name));
    } else if (!notes.unless.empty() && !has && !table.has(notes.unless)) {
        table.fail(key.name, fmt::format("is missing; give {} or {}", key.name, notes.unless));
    } else if (!notes.with.empty() && has && !table.has(notes.with)) {
        table.fail(key.name, fmt::format("applies only with {}; remove it", notes.with));
    }
    for (const std::string_view other : notes.without) {
        if (has && table.has(other)) {
            table.fail(key.name, fmt::format("cannot go with {}; remove one of them", other));
        }
    }
}

Value read_text_key(const SceneTable& table, const Key& key) {
    const keys::Allowed& allowed = key.allowed;
    const auto text = table.text(key.name);
    if (text && !allowed.choices.empty() && !allowed.others_too &&
        std::ranges::count(allowed.choices, *text) == 0) {
        table.fail(key.name, fmt::format("unknown {} \"{}\"; {}", allowed.noun, *text,
                                         suggest(*text, allowed.choices)));
        return {};
    }
    return value_of(text);
}

Value read_paths(const SceneTable& table, const Key& key, const fs::path& folder) {
    const std::vector<std::string> texts =
        key.type.form == Form::paths ? table.texts(key.name) : std::vector{table.text(key.name).value_or("")};
    keys::Paths paths(texts.size());
    std::ranges::transform(texts, paths.begin(),
                           [&](const std::string& text) { return path_of(table, folder, key.name, text); });
    return paths;
}

Value read_interval(const SceneTable& table, const Key& key) {
    const auto ends = table.numbers(key.name);
    if (ends && ends->size() > 2) {
        table.fail(key.name, fmt::format("has {} values; give {}", ends->size(), key.words()));
    }
    return ends ? keys::Numbers{ends->front(), ends->back()} : Value{};
}

Value read_points(const SceneTable& table, const Key& key) {
    auto points = table.points(key.name);
    if (points && points->empty() && key.allowed.figure == keys::Figure::places) {
        table.fail(key.name,
                   fmt::format("is empty; give a place in each {}, or remove it", key.allowed.noun));
    }
    return value_of(std::move(points));
}

Value read_value(const SceneTable& table, const Key& key, const fs::path& folder) {
    switch (key.type.form) {
    case Form::flag:
        return value_of(table.flag(key.name));
    case Form::integer:
        return value_of(table.integer(key.name));
    case Form::number:
        return value_of(table.number(key.name));
    case Form::text:
        return read_text_key(table, key);
    case Form::path:
    case Form::paths:
        return read_paths(table, key, folder);
    case Form::tuple_or_choice:
        if (table.has_text(key.name)) {
            return read_text_key(table, key);
        }
        [[fallthrough]];
    case Form::tuple:
        return value_of(table.tuple(key.name, key.type.least, key.type.most, key.words()));
    case Form::interval:
        return read_interval(table, key);
    case Form::per_point:
        return value_of(table.numbers(key.name, key.allowed.gaps));
    case Form::points:
        return read_points(table, key);
    case Form::outlines:
        return value_of(table.rings(key.name));
    case Form::attributes: // read with the map file's other keys
        break;
    }
    return {};
}

void check_lengths(const SceneTable& table, const keys::AnyTable& rows, std::span<const Value> values) {
    std::size_t points = 0;
    for (std::size_t row = 0; row < values.size(); ++row) {
        if (const auto* line = std::get_if<keys::Points>(&values[row])) {
            points = line->size();
        }
    }
    for (std::size_t row = 0; row < values.size(); ++row) {
        const Key& key = rows.keys[row];
        const auto* each =
            key.type.form == Form::per_point ? std::get_if<keys::Numbers>(&values[row]) : nullptr;
        if (each != nullptr && points > 1 && each->size() > 1 && each->size() != points) {
            table.fail(key.name, fmt::format("has {} values for {} points; give {}", each->size(), points,
                                             key.words()));
        }
    }
}

} // namespace

std::vector<Value> read_values(const SceneTable& table, const keys::AnyTable& rows, const fs::path& folder) {
    if (rows.heading != keys::Heading::none) {
        std::vector<std::string_view> names;
        for (const keys::AnyTable* part = &rows; part != nullptr; part = part->shared) {
            std::ranges::transform(part->keys, std::back_inserter(names), &Key::name);
        }
        table.allow_only(names);
    }
    for (const Key& key : rows.keys) {
        check_presence(table, key);
    }
    std::vector<Value> values(rows.keys.size());
    for (std::size_t row = 0; row < values.size(); ++row) {
        const Key& key = rows.keys[row];
        Value value = table.has(key.name) ? read_value(table, key, folder) : Value{};
        if (const Result<void> allowed = key.check(value, table.source()); allowed) {
            values[row] = std::move(value);
        } else {
            table.fail(allowed.error());
        }
    }
    check_lengths(table, rows, values);
    return values;
}

fs::path path_of(const SceneTable& table, const fs::path& folder, std::string_view key, std::string text) {
    std::ranges::replace(text, '\\', '/'); // a scene written on Windows works everywhere
    const fs::path path = path_from_utf8(text);
    if (is_remote(path)) {
        table.fail(key, fmt::format("\"{}\" is not a local file; download it, and give its path", text));
    }
    return folder / path;
}

std::optional<WaterLook> read_look(const SceneTable& table, std::string_view water,
                                   std::span<const WaterType> own_waters) {
    const Stated stated(table, keys::look());
    const auto own = std::ranges::find(own_waters, water, &WaterType::name);
    const WaterType* type = own != own_waters.end() ? &*own : find_water_type(water);
    return stated.any() ? std::optional(stated.over(type != nullptr ? type->look : WaterLook{}))
                        : std::nullopt;
}

} // namespace tarn::io
