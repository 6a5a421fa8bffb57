#include "cli/scene_schema.hpp"

#include "minecraft/environment/fields.hpp"
#include "scene/keys.hpp"

#include <tarn/environment_presets.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace tarn::cli {
namespace {

using Json = nlohmann::ordered_json;
using keys::Form;

Json of_type(const char* type) {
    return {{"type", type}};
}

Json either(Json first, Json second) {
    return {{"anyOf", Json::array({std::move(first), std::move(second)})}};
}

Json list_of(Json item, std::size_t least, std::optional<std::size_t> most = {}) {
    Json list{{"type", "array"}, {"items", std::move(item)}, {"minItems", least}};
    if (most) {
        list["maxItems"] = *most;
    }
    return list;
}

Json object_of(Json properties) {
    return {{"type", "object"}, {"properties", std::move(properties)}, {"additionalProperties", false}};
}

Json requiring(std::string_view key) {
    return {{"required", Json::array({key})}};
}

Json number_in(const keys::Allowed& allowed, bool whole) {
    Json number = of_type(whole ? "integer" : "number");
    if (std::isfinite(allowed.lowest)) {
        number[allowed.above_lowest ? "exclusiveMinimum" : "minimum"] = allowed.lowest;
    }
    if (std::isfinite(allowed.highest)) {
        number["maximum"] = allowed.highest;
    }
    return number;
}

Json some_text() {
    return {{"type", "string"}, {"minLength", 1}};
}

Json values_of(const keys::Key& key, const keys::AnyTable& table) {
    const keys::Allowed& allowed = key.allowed;
    Json number = number_in(allowed, key.type.whole || key.type.form == Form::integer);
    Json points = list_of(list_of(number_in({-keys::reach_m, keys::reach_m}, false), 2, 2),
                          static_cast<std::size_t>(allowed.figure));
    switch (key.type.form) {
    case Form::flag:
        return of_type("boolean");
    case Form::integer:
    case Form::number:
        return number;
    case Form::text:
        if (Json choices{{"enum", allowed.choices}}; !allowed.choices.empty()) {
            return allowed.others_too ? either(choices, some_text()) : choices;
        }
        return some_text();
    case Form::path:
        return some_text();
    case Form::paths:
        return either(some_text(), list_of(some_text(), 1));
    case Form::tuple:
        return list_of(number, key.type.least, key.type.most);
    case Form::tuple_or_choice:
        return either(list_of(number, key.type.least, key.type.most), {{"enum", allowed.choices}});
    case Form::interval:
        return either(number, list_of(number, key.type.least, key.type.most));
    case Form::per_point: // JSON has null for nan
        return either(number, list_of(allowed.gaps ? either(number, of_type("null")) : number, 1));
    case Form::points:
        return points;
    case Form::outlines:
        return list_of(points, 0);
    case Form::attributes:
        break;
    }
    Json attributes;
    for (const std::string_view name : table.names_from_map()) {
        attributes[std::string(name)] = some_text();
    }
    return object_of(attributes);
}

Json schema_of(const keys::Key& key, const keys::AnyTable& table) {
    Json schema = values_of(key, table);
    std::string description = key.full_meaning();
    if (!key.unit().empty()) {
        description += fmt::format(" Unit: {}.", key.unit());
    }
    if (!key.notes.otherwise.empty()) {
        description += fmt::format(" Default: {}", key.notes.otherwise);
    }
    schema["description"] = keys::plain(description);
    std::visit(
        [&](const auto& usual) {
            using Usual = std::decay_t<decltype(usual)>;
            if constexpr (std::is_arithmetic_v<Usual> || std::is_same_v<Usual, std::string> ||
                          std::is_same_v<Usual, keys::Numbers>) {
                schema["default"] = usual;
            }
        },
        key.default_value());
    return schema;
}

Json schema_of(const keys::AnyTable& table) {
    Json schema = object_of(Json::object());
    for (const keys::AnyTable* part = &table; part != nullptr; part = part->shared) {
        for (const keys::Key& key : part->keys) {
            const std::string name(key.name);
            schema["properties"][name] = schema_of(key, table);
            if (key.notes.required) {
                schema["required"].push_back(name);
            }
            if (!key.notes.unless.empty()) {
                schema["allOf"].push_back(
                    {{"oneOf", Json::array({requiring(name), requiring(key.notes.unless)})}});
            }
            for (const std::string_view other : key.notes.without) {
                schema["allOf"].push_back({{"not", {{"required", Json::array({name, other})}}}});
            }
            if (!key.notes.with.empty()) {
                schema["dependencies"][name] = Json::array({key.notes.with});
            }
        }
    }
    schema["description"] = keys::plain(table.meaning);
    return table.heading == keys::Heading::repeated ? list_of(schema, 0) : schema;
}

// [environment] holds a state file's keys, which have their own list. They may be in any letter case.

template <class Owner>
Json schema_of_state();

template <class T>
Json schema_of_field(environment::Range range) {
    const auto numbers = [&]<class Number>(Number /*one*/) {
        constexpr std::size_t count = sizeof(T) / sizeof(Number);
        return list_of(schema_of_field<Number>(range), count, count);
    };
    if constexpr (requires(T value) { value.has_value(); }) {
        return schema_of_field<typename T::value_type>(range);
    } else if constexpr (std::is_same_v<T, bool>) {
        return of_type("boolean");
    } else if constexpr (std::is_arithmetic_v<T>) {
        return number_in({range.least, range.most}, std::is_integral_v<T>);
    } else if constexpr (std::is_enum_v<T>) {
        return either({{"enum", environment::names_of(T{})}}, {{"type", "string"}, {"pattern", "[A-Z:]"}});
    } else if constexpr (std::is_same_v<T, std::string>) {
        return some_text();
    } else if constexpr (std::is_same_v<T, Color8>) {
        return {{"type", "string"}, {"pattern", "^#([0-9a-fA-F]{2}){3,4}$"}};
    } else if constexpr (std::is_same_v<T, EnvironmentAttributes>) {
        return schema_of_state<T>();
    } else if constexpr (std::is_same_v<T, DVec3>) {
        return numbers(0.0);
    } else if constexpr (std::is_same_v<T, IVec2>) {
        return numbers(std::int32_t{0});
    } else {
        return numbers(0.0F);
    }
}

Json in_any_case(Json object) {
    object["patternProperties"]["[A-Z]"] = Json::object();
    return object;
}

template <class Owner>
Json schema_of_state() {
    Json properties;
    const Owner owner{};
    environment::for_each_field(owner,
                                [&]<class T>(const char* key, const T& /*value*/, environment::Range range) {
                                    properties[key] = schema_of_field<T>(range);
                                });
    return in_any_case(object_of(properties));
}

template <class Preset>
Json schema_of_presets() {
    Json preset = schema_of_state<Preset>();
    preset["properties"]["base"] = some_text();
    return {{"type", "object"}, {"additionalProperties", preset}};
}

Json schema_of_environment() {
    const auto suggest_names = [](Json& key, const auto& presets) {
        Json names;
        for (const auto& preset : presets) {
            names.push_back(preset.first);
        }
        key = either({{"enum", names}}, key);
    };
    Json schema = schema_of_state<EnvironmentState>();
    Json& properties = schema["properties"];
    suggest_names(properties["dimension"], builtin_presets().dimensions);
    suggest_names(properties["biome"], builtin_presets().biomes);
    properties["presets"] = in_any_case(
        object_of({{"dimensions", schema_of_presets<Dimension>()}, {"biomes", schema_of_presets<Biome>()}}));
    schema["description"] = "Sky, time and weather: the keys of a state file.";
    return schema;
}

} // namespace

std::string scene_schema() {
    Json properties;
    properties["version"] = number_in({1, keys::scene_version}, true);
    properties["version"]["description"] = "Of the scene's format.";
    for (const keys::AnyTable* table : keys::tables()) {
        properties[std::string(table->name)] = schema_of(*table);
    }
    properties["environment"] = schema_of_environment();
    Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "A Tarn scene"}};
    schema.update(object_of(properties));
    schema.update(requiring(keys::terrain().name));
    return schema.dump(2);
}

} // namespace tarn::cli
