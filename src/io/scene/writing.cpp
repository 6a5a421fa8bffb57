#include "io/scene/writing.hpp"

#include "io/files.hpp"

#include <fmt/format.h>

#include <cmath>

namespace tarn::io {
namespace {

using keys::Form;

constexpr std::size_t points_per_line = 5;
constexpr std::size_t numbers_per_line = 15;

template <class List>
std::vector<std::string> texts_of(const List& list, const auto& text_of) {
    std::vector<std::string> items(list.size());
    std::ranges::transform(list, items.begin(), text_of);
    return items;
}

std::string number_text(double value, std::optional<int> decimals) {
    if (std::isnan(value)) { // whose sign means nothing
        return "nan";
    }
    return fmt::format("{}", decimals ? rounded(value, *decimals) : value);
}

/// Long lists come last, so that they hide no other key.
int turn_of(Form form) {
    return form == Form::points || form == Form::outlines ? 2 : form == Form::per_point ? 1 : 0;
}

struct ValueWriter {
    const keys::Type& type;
    const Writing& writing;

    std::string operator()(std::monostate /*nothing*/) const { return ""; }
    std::string operator()(bool flag) const { return fmt::format("{}", flag); }
    std::string operator()(std::int64_t whole) const { return fmt::format("{}", whole); }
    std::string operator()(double number) const { return number_text(number, writing.decimals); }
    std::string operator()(const std::string& text) const { return quoted_text(text); }

    std::string operator()(const keys::Paths& paths) const {
        const auto items = texts_of(paths, [](const auto& path) { return quoted_text(utf8(path)); });
        return items.size() == 1 ? items.front() : list_text(items, 1);
    }

    std::string operator()(const keys::Numbers& numbers) const {
        const auto items = texts_of(numbers, *this);
        const bool one_will_do = type.form == Form::per_point &&
                                 std::ranges::count(items, items.front()) == std::ssize(items) &&
                                 !std::isnan(numbers.front());
        return one_will_do ? items.front() : list_text(items, numbers_per_line);
    }

    std::string operator()(Xz point) const {
        return fmt::format("[{}, {}]", number_text(point.x, writing.point_decimals),
                           number_text(point.z, writing.point_decimals));
    }

    std::string operator()(const keys::Points& points) const {
        return list_text(texts_of(points, *this), points_per_line);
    }
    std::string operator()(const keys::Outlines& rings) const { return list_text(texts_of(rings, *this), 1); }
};

} // namespace

double rounded(double value, int decimals) {
    const double steps = std::pow(10.0, decimals);
    return std::round(value * steps) / steps + 0.0; // the sum turns -0 into 0
}

std::string list_text(std::span<const std::string> items, std::size_t per_line) {
    constexpr std::string_view new_line = "\n    ";
    const bool tall = items.size() > per_line;
    std::string text = "[";
    for (std::size_t index = 0; index < items.size(); ++index) {
        text += index > 0 ? "," : "";
        text += tall && index % per_line == 0 ? new_line : index > 0 ? " " : "";
        for (const char& letter : items[index]) {
            text += tall && letter == '\n' ? new_line : std::string_view(&letter, 1);
        }
    }
    return text + (tall ? ",\n]" : "]");
}

std::string value_text(const keys::Value& value, const keys::Type& type, const Writing& writing) {
    return std::visit(ValueWriter{type, writing}, value);
}

Entries entries_of(const keys::AnyTable& table, const void* owner, const Writing& writing) {
    Entries entries;
    for (int turn = 0; turn < 3; ++turn) {
        for (const keys::Key& key : table.keys) {
            if (turn != turn_of(key.type.form)) {
                continue;
            }
            std::string text = value_text(key.get(owner), key.type, writing);
            if (!text.empty() &&
                (key.is_required() || std::ranges::count(writing.even_if_default, key.name) > 0 ||
                 text != value_text(key.binding.initial, key.type, writing))) {
                entries.emplace_back(key.name, std::move(text));
            }
        }
    }
    return entries;
}

} // namespace tarn::io
