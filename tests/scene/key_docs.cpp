// Writes or checks the docs' tables of scene keys. Each follows a line `<!-- keys: NAME -->`.
#include "core/try.hpp"
#include "io/files.hpp"
#include "io/scene/writing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <fstream>
#include <map>

namespace tarn {
namespace {

using keys::Form;

/// With commas between thousands.
std::string figure(double number) {
    std::string digits = fmt::format("{}", std::abs(number));
    for (auto at = static_cast<int>(std::min(digits.find('.'), digits.size())) - 3; at > 0; at -= 3) {
        digits.insert(at, ",");
    }
    return (number < 0 ? "−" : "") + digits;
}

std::string range_text(const keys::Key& key) {
    const keys::Allowed& allowed = key.allowed;
    if (!allowed.words.empty()) {
        return std::string(allowed.words);
    }
    std::string range;
    if (allowed.above_lowest) {
        range = "above " + figure(allowed.lowest) +
                (std::isfinite(allowed.highest) ? ", up to " + figure(allowed.highest) : "");
    } else if (std::isfinite(allowed.lowest)) {
        range = figure(allowed.lowest) + " to " + figure(allowed.highest);
    }
    const std::string_view unit = key.unit();
    const std::string_view joint = unit.empty() || (unit == "°" && !range.empty()) ? ""
                                   : range.empty()                                 ? "in "
                                                                                   : " ";
    return fmt::format("{}{}{}{}", range, joint, unit, allowed.gaps ? ", or `nan`" : "");
}

std::string values_text(const keys::Key& key) {
    const keys::Allowed& allowed = key.allowed;
    if (key.type.form == Form::tuple_or_choice) {
        return fmt::format("`{}`, {}; or `\"{}\"`", key.words(), range_text(key),
                           fmt::join(allowed.choices, "\"`, `\""));
    }
    if (!allowed.choices.empty() && !(allowed.others_too && key.name == "water")) {
        return fmt::format("`\"{}\"`", fmt::join(allowed.choices, "\"`, `\""));
    }
    std::string range = range_text(key);
    if (key.type.form == Form::number && std::isfinite(allowed.lowest)) {
        return range;
    }
    if (key.type.form == Form::points) {
        return fmt::format("{} or more `[x, z]`", static_cast<int>(allowed.figure));
    }
    std::string words;
    for (const char letter : key.type.form == Form::tuple ? key.words() : key.type.words) {
        words += letter == '[' || letter == '{' ? "`" : "";
        words += letter;
        words += letter == ']' || letter == '}' ? "`" : "";
    }
    return range.empty() ? words : fmt::format("{}; {}", words, range);
}

std::string default_text(const keys::Key& key) {
    if (key.is_required()) {
        return key.notes.unless.empty() ? "required" : fmt::format("required, or `{}`", key.notes.unless);
    }
    const std::string value = io::value_text(key.default_value(), key.type);
    return value.empty() ? key.notes.otherwise : fmt::format("`{}`", value);
}

std::string table_text(const keys::AnyTable& table) {
    std::string text = "| Key | Values | Default | Meaning |\n|---|---|---|---|\n";
    for (const keys::Key& key : table.keys) {
        text += fmt::format("| `{}` | {} | {} | {} |\n", key.name, values_text(key), default_text(key),
                            key.full_meaning());
    }
    return text;
}

constexpr std::string_view opening = "<!-- keys: ";
constexpr std::string_view closing = "<!-- end of keys -->";

/// Takes each table that the page has out of `wanted`.
Result<std::string> filled(std::string page, std::map<std::string_view, const keys::AnyTable*>& wanted) {
    for (std::size_t at = page.find(opening); at != std::string::npos; at = page.find(opening, at + 1)) {
        const std::size_t name_at = at + opening.size();
        const std::string name = page.substr(name_at, page.find(' ', name_at) - name_at);
        const std::size_t begin = page.find('\n', at) + 1;
        const std::size_t end = page.find(closing, at);
        const auto table = wanted.extract(name);
        if (!table || end == std::string::npos || end > page.find(opening, name_at)) {
            return Error{
                fmt::format("the keys of \"{}\" are unknown, come twice, or lack {}", name, closing)};
        }
        page.replace(begin, end - begin, fmt::format("\n{}\n", table_text(*table.mapped())));
    }
    return page;
}

Result<void> run(bool writes, std::span<char* const> pages) {
    std::map<std::string_view, const keys::AnyTable*> wanted{{keys::look().name, &keys::look()}};
    for (const keys::AnyTable* table : keys::tables()) {
        wanted[table->name] = table;
    }
    for (const char* path : pages) {
        TARN_ASSIGN(const std::string page, io::read_text(path));
        TARN_ASSIGN(const std::string fresh, filled(page, wanted));
        if (fresh != page && !writes) {
            return Error{"its tables of keys are stale; run `cmake --build build --target key_tables`", path};
        }
        if (fresh != page && !(std::ofstream(path, std::ios::binary) << fresh << std::flush)) {
            return Error{"cannot be written", path};
        }
    }
    if (!wanted.empty()) {
        return Error{fmt::format("no page has {}{} -->", opening, wanted.begin()->first)};
    }
    return {};
}

} // namespace
} // namespace tarn

int main(int count, char** arguments) { // NOLINT(bugprone-exception-escape)
    const std::string_view mode = count > 2 ? arguments[1] : "";
    if (mode != "write" && mode != "check") {
        fmt::print(stderr, "usage: key_docs write|check PAGE...\n");
        return 2;
    }
    const tarn::Result<void> done = tarn::run(mode == "write", std::span(arguments, count).subspan(2));
    if (!done) {
        fmt::print(stderr, "{}\n", done.error().text());
    }
    return done ? 0 : 1;
}
