#include "scene/key.hpp"

#include "core/try.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <locale>
#include <sstream>
#include <stdexcept>

namespace tarn::keys {
namespace {

struct Unit {
    std::string_view ending;
    std::string_view symbol;
};

Unit unit_of(std::string_view name) {
    constexpr Unit units[] = {{"_per_m", "per m"}, {"_m", "m"},   {"_mps", "m/s"},
                              {"_m3s", "m³/s"},    {"_deg", "°"}, {"_s", "s"}};
    const auto* found = std::ranges::find_if(units, [&](Unit unit) { return name.ends_with(unit.ending); });
    return found != std::end(units) ? *found : Unit{};
}

/// Completes "must be ...". Empty for a number that is allowed.
std::string rule_broken_by(double number, const Allowed& allowed) {
    if (!std::isfinite(number)) {
        return allowed.gaps && std::isnan(number) ? "" : "a finite number";
    }
    if (allowed.above_lowest) {
        return number <= allowed.lowest   ? fmt::format("greater than {}", allowed.lowest)
               : number > allowed.highest ? fmt::format("at most {}", allowed.highest)
                                          : "";
    }
    return number < allowed.lowest || number > allowed.highest
               ? fmt::format("from {} to {}", allowed.lowest, allowed.highest)
               : "";
}

Result<void> check_list(const Key& key, std::span<const double> numbers, const Source& source) {
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        const double number = numbers[index];
        std::string rule = rule_broken_by(number, key.allowed);
        if (rule.empty() && key.type.whole && number != std::floor(number)) {
            rule = types::integer.words;
        }
        if (rule.empty()) {
            continue;
        }
        if (!key.allowed.words.empty()) {
            return source.error(
                key.name, fmt::format("is [{}], must be {}", fmt::join(numbers, ", "), key.allowed.words));
        }
        Error error = source.error(key.name, fmt::format("is {}, must be {}", number, rule));
        if (key.type.form == Form::per_point && numbers.size() > 1) {
            error.field += fmt::format("[{}]", index);
        }
        return error;
    }
    if (key.type.form == Form::interval && numbers.front() > numbers.back()) {
        return source.error(key.name, fmt::format("is [{}]; put the lower first", fmt::join(numbers, ", ")));
    }
    return {};
}

} // namespace

double as_typed(float value) {
    // Emscripten's library has no from_chars for a double.
    std::istringstream digits(fmt::format("{}", value));
    digits.imbue(std::locale::classic());
    double typed = 0;
    return digits >> typed ? typed : value;
}

std::string plain(std::string_view markdown) {
    std::string text(markdown);
    for (std::size_t close = text.find("]("); close != std::string::npos; close = text.find("](")) {
        text.erase(close, text.find(')', close) + 1 - close);
        text.erase(text.rfind('[', close), 1);
    }
    std::erase(text, '`');
    return text;
}

Value Key::default_value() const {
    if (is_required() || !notes.otherwise.empty()) {
        return {};
    }
    return is_stated(notes.usual) ? notes.usual : binding.initial;
}

std::string_view Key::unit() const {
    return notes.unit.empty() ? unit_of(name).symbol : notes.unit;
}

std::string Key::label() const {
    if (!notes.label.empty()) {
        return std::string(notes.label);
    }
    std::string words(name.substr(0, name.size() - unit_of(name).ending.size()));
    std::ranges::replace(words, '_', ' ');
    words.front() = static_cast<char>(words.front() - 'a' + 'A');
    return words;
}

std::string Key::full_meaning() const {
    std::string text(meaning);
    if (!notes.with.empty()) {
        text += fmt::format(" Only with `{}`.", notes.with);
    }
    if (!notes.without.empty()) {
        text += fmt::format(" Not with `{}`.", fmt::join(notes.without, "`, `"));
    }
    if (!notes.used.words.empty()) {
        text += fmt::format(" Used only {}.", notes.used.words);
    }
    return text;
}

Result<void> Key::check(const Value& value, const Source& source) const {
    if (const auto* numbers = std::get_if<Numbers>(&value)) {
        return check_list(*this, *numbers, source);
    }
    if (const auto* number = std::get_if<double>(&value)) {
        return check_list(*this, {number, 1}, source);
    }
    if (const auto* whole = std::get_if<std::int64_t>(&value)) {
        return check(static_cast<double>(*whole), source);
    }
    return {};
}

const Key& AnyTable::operator[](std::string_view key) const {
    const auto found = std::ranges::find(keys, key, &Key::name);
    if (found == keys.end()) {
        throw std::logic_error(fmt::format("{} has no key {}", name, key));
    }
    return *found;
}

std::vector<std::string_view> AnyTable::names_from_map() const {
    std::vector<std::string_view> names;
    for (const Key& key : keys) {
        if (key.notes.from_map) {
            names.push_back(key.name);
        }
    }
    return names;
}

Result<void> AnyTable::check_numbers(const void* owner, const Source& source) const {
    for (const Key& key : keys) {
        if (key.type.form != Form::points && key.type.form != Form::outlines) { // which are dear to copy
            const Value value = key.get(owner);
            TARN_TRY(key.check(value, source));
            for (const std::string_view other : key.notes.without) {
                if (is_stated(value) && is_stated((*this)[other].get(owner))) {
                    return source.error(key.name,
                                        fmt::format("cannot go with {}; remove one of them", other));
                }
            }
        }
    }
    return {};
}

} // namespace tarn::keys
