#include "io/scene/table.hpp"

#include "core/suggest.hpp"
#include "io/text.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace tarn::io {
namespace {

struct Document {
    toml::table root;
    std::optional<Error> fault{};
};

int line_of(const toml::source_region& region) {
    return static_cast<int>(region.begin.line);
}

std::string describe(const toml::node& node) {
    if (const auto* text = node.as_string()) {
        return fmt::format("the text \"{:.40}\"", text->get());
    }
    if (const auto* list = node.as_array()) {
        return fmt::format("a list of {}", list->size());
    }
    if (const auto* whole = node.as_integer()) {
        return fmt::format("{}", whole->get());
    }
    if (const auto* real = node.as_floating_point()) {
        return fmt::format("{}", real->get());
    }
    if (const auto* flag = node.as_boolean()) {
        return fmt::format("{}", flag->get());
    }
    return node.is_table() ? "a table" : "a date or time";
}

/// For the slips that the parser's own words do not explain; otherwise empty.
std::string_view way_out_of(std::string_view cause, std::string_view text, int line) {
    for (; line > 1; --line) {
        text.remove_prefix(text.find('\n') + 1);
    }
    text = text.substr(0, text.find('\n'));
    const auto has = [](std::string_view whole, std::string_view part) {
        return whole.find(part) != std::string_view::npos;
    };
    if (has(cause, "escape sequence") || has(cause, "unicode scalar")) {
        return "; write paths with / instead of \\";
    }
    if (has(cause, "utf-8")) {
        return "; save the file as UTF-8";
    }
    if (has(trimmed(text), "\r")) {
        return "; save the file with LF or CRLF line endings";
    }
    if (has(text, "\xC2\xA0") || has(text, "\xE2\x80") || has(text, "\xE2\x88\x92")) {
        return "; retype the line, which has typographic quotes, dashes or spaces";
    }
    return "";
}

void record_lines(const toml::table& table, const std::string& prefix, Source& source) {
    for (const auto& [key, value] : table) {
        const std::string name = prefix + std::string(key.str());
        source.key_lines.emplace(name, line_of(key.source()));
        if (const toml::table* inner = value.as_table()) {
            record_lines(*inner, name + ".", source);
        }
    }
}

/// A value, and the name that an error gives it.
struct Field {
    Document& document;
    const Source& source;
    const toml::node* node; // null when absent
    std::string key;

    /// Records that the value is not what it must be.
    void reject(std::string_view expected) const {
        if (node != nullptr && !document.fault) {
            document.fault = source.error(key, fmt::format("is {}, must be {}", describe(*node), expected));
            document.fault->line = line_of(node->source());
        }
    }

    template <class T>
    [[nodiscard]] std::optional<T> exactly(std::string_view expected) const {
        if (node != nullptr && node->is<T>()) {
            return node->as<T>()->get();
        }
        reject(expected);
        return std::nullopt;
    }

    [[nodiscard]] std::optional<double> number(bool gaps = false) const {
        if (node != nullptr && node->is_integer()) {
            return static_cast<double>(node->as_integer()->get());
        }
        const auto value =
            exactly<double>(node != nullptr && node->is_string() ? "a number, without quotes" : "a number");
        if (value && !std::isfinite(*value) && !(gaps && std::isnan(*value))) {
            reject("a finite number");
            return std::nullopt;
        }
        return value;
    }

    [[nodiscard]] const toml::array* list() const { return node != nullptr ? node->as_array() : nullptr; }

    [[nodiscard]] Field element(std::size_t index) const {
        return {document, source, list()->get(index), fmt::format("{}[{}]", key, index)};
    }

    [[nodiscard]] std::optional<std::vector<double>> tuple(std::size_t least, std::size_t most,
                                                           std::string_view form, bool gaps = false) const {
        if (list() == nullptr || list()->size() < least || list()->size() > most) {
            reject(form);
            return std::nullopt;
        }
        std::vector<double> values;
        for (std::size_t index = 0; index < list()->size(); ++index) {
            const std::optional<double> value = element(index).number(gaps);
            if (!value) {
                return std::nullopt;
            }
            values.push_back(*value);
        }
        return values;
    }

    [[nodiscard]] std::optional<std::vector<Xz>> points() const {
        if (list() == nullptr) {
            reject("a list of points, such as [[0, 0], [10, 5], [20, 0]]");
            return std::nullopt;
        }
        std::vector<Xz> points;
        for (std::size_t index = 0; index < list()->size(); ++index) {
            const auto point = element(index).tuple(2, 2, "a point, [x, z]");
            if (!point) {
                return std::nullopt;
            }
            points.push_back({point->front(), point->back()});
        }
        return points;
    }
};

} // namespace

struct SceneTable::State {
    std::shared_ptr<Document> document;
    const toml::table* table;

    [[nodiscard]] Field field(const Source& source, std::string_view key) const {
        return {*document, source, table->get(key), std::string(key)};
    }
    [[nodiscard]] std::shared_ptr<const State> child(const toml::node& node) const {
        return std::make_shared<const State>(State{document, node.as_table()});
    }
};

SceneTable::SceneTable(std::shared_ptr<const State> state, std::string file, std::string name)
    : state_(std::move(state)), source_{std::move(file), std::move(name), line_of(state_->table->source())} {
    record_lines(*state_->table, "", source_);
}

Result<SceneTable> SceneTable::parse(std::string_view text, const std::string& file) {
    try {
        const auto document = std::make_shared<Document>(Document{toml::parse(text)});
        return SceneTable(std::make_shared<const State>(State{document, &document->root}), file, "");
    } catch (const toml::parse_error& fault) {
        const std::string_view cause = fault.description();
        return Error{fmt::format("is not valid TOML at column {}: {}{}", fault.source().begin.column, cause,
                                 way_out_of(cause, text, line_of(fault.source()))),
                     file, line_of(fault.source())};
    }
}

Result<void> SceneTable::status() const {
    return state_->document->fault ? *state_->document->fault : Result<void>{};
}

void SceneTable::fail(std::string_view key, std::string message) const {
    fail(source_.error(key, std::move(message)));
}

void SceneTable::fail(Error fault) const {
    if (!state_->document->fault) {
        state_->document->fault = std::move(fault);
    }
}

void SceneTable::allow_only(std::span<const std::string_view> keys) const {
    const toml::key* first_unknown = nullptr;
    for (const auto& [key, value] : *state_->table) {
        if (std::ranges::find(keys, key.str()) == keys.end() &&
            (first_unknown == nullptr || key.source().begin < first_unknown->source().begin)) {
            first_unknown = &key;
        }
    }
    if (first_unknown != nullptr) {
        fail(first_unknown->str(), "unknown key; " + suggest(first_unknown->str(), keys));
    }
}

bool SceneTable::has(std::string_view key) const {
    return state_->table->contains(key);
}

bool SceneTable::has_text(std::string_view key) const {
    return (*state_->table)[key].is_string();
}

std::optional<SceneTable> SceneTable::table(std::string_view key) const {
    const Field field = state_->field(source_, key);
    const bool at_root = source_.table.empty();
    if (field.node == nullptr || !field.node->is_table()) {
        field.reject(at_root ? fmt::format("one table, headed [{}]", key) : "a table, as { key = value }");
        return std::nullopt;
    }
    return SceneTable(state_->child(*field.node), source_.file,
                      at_root ? field.key : source_.table + "." + field.key);
}

std::vector<SceneTable> SceneTable::tables(std::string_view key) const {
    const Field field = state_->field(source_, key);
    std::vector<SceneTable> tables;
    if (field.list() == nullptr || !(field.list()->empty() || field.list()->is_array_of_tables())) {
        field.reject(fmt::format("headed [[{}]], with double brackets", key));
        return tables;
    }
    for (const toml::node& node : *field.list()) {
        tables.push_back({state_->child(node), source_.file, fmt::format("{}[{}]", key, tables.size())});
    }
    return tables;
}

std::optional<std::string> SceneTable::text(std::string_view key) const {
    const Field field = state_->field(source_, key);
    std::optional<std::string> text = field.exactly<std::string>("text in quotes");
    if (text && (text->empty() || text->find('\0') != std::string::npos)) {
        fail(key, text->empty() ? "is empty; give it a value or remove it"
                                : "holds a null character; remove that");
        return std::nullopt;
    }
    return text;
}

std::vector<std::string> SceneTable::texts(std::string_view key) const {
    const Field field = state_->field(source_, key);
    if (field.list() == nullptr) {
        const std::optional<std::string> one = text(key);
        return one ? std::vector{*one} : std::vector<std::string>();
    }
    std::vector<std::string> all;
    for (const toml::node& item : *field.list()) {
        all.push_back(item.value_or(std::string()));
    }
    if (all.empty() || std::ranges::any_of(all, [](const std::string& one) {
            return one.empty() || one.find('\0') != std::string::npos;
        })) {
        field.reject("text in quotes, or a list of such texts");
        return {};
    }
    return all;
}

std::optional<bool> SceneTable::flag(std::string_view key) const {
    return state_->field(source_, key).exactly<bool>("true or false");
}

std::optional<std::int64_t> SceneTable::integer(std::string_view key) const {
    return state_->field(source_, key).exactly<std::int64_t>("a whole number, without a point or quotes");
}

std::optional<double> SceneTable::number(std::string_view key) const {
    return state_->field(source_, key).number();
}

std::optional<std::vector<double>> SceneTable::numbers(std::string_view key, bool gaps) const {
    const Field field = state_->field(source_, key);
    if (field.list() != nullptr) {
        return field.tuple(1, SIZE_MAX, "at least one number", gaps);
    }
    const std::optional<double> value = field.number();
    return value ? std::optional(std::vector{*value}) : std::nullopt;
}

std::optional<std::vector<double>> SceneTable::tuple(std::string_view key, std::size_t least,
                                                     std::size_t most, std::string_view form) const {
    return state_->field(source_, key).tuple(least, most, form);
}

std::optional<std::vector<Xz>> SceneTable::points(std::string_view key) const {
    return state_->field(source_, key).points();
}

std::optional<std::vector<std::vector<Xz>>> SceneTable::rings(std::string_view key) const {
    const Field field = state_->field(source_, key);
    if (field.list() == nullptr || field.list()->at_path("[0][0]").is_number()) {
        field.reject("a list of outlines, such as [[[0, 0], [10, 5], [20, 0]]]");
        return std::nullopt;
    }
    std::vector<std::vector<Xz>> rings(field.list()->size());
    for (std::size_t index = 0; index < rings.size(); ++index) {
        rings[index] = field.element(index).points().value_or(std::vector<Xz>{});
    }
    return rings;
}

std::string SceneTable::json() const {
    std::ostringstream text;
    text << toml::json_formatter(*state_->table);
    return text.str();
}

} // namespace tarn::io
