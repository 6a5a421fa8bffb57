// Making a state, and checking one.
#include "core/suggest.hpp"
#include "core/try.hpp"
#include "minecraft/environment/arithmetic.hpp"
#include "minecraft/environment/fields.hpp"

#include <fmt/core.h>

#include <bit>

namespace tarn::environment {
namespace {

template <class Number>
Result<void> check_number(std::string_view key, Number value, Range range) {
    // The limits are rounded as the value was, so that a float 0.1 passes a limit of 0.1.
    const auto least = static_cast<Number>(range.least);
    const auto most = static_cast<Number>(range.most);
    if (value >= least && value <= most) {
        return {};
    }
    std::string message = fmt::format("is {}, must be from {} to {}", value, least, most);
    if (!std::isnan(value)) {
        message += fmt::format("; the nearest valid value is {}", std::clamp(value, least, most));
    }
    return Error{.message = message, .field = std::string(key)};
}

template <class Owner>
Result<void> check_fields(const Owner& owner, std::string_view prefix);

template <class T>
Result<void> check_field(std::string_view key, const T& value, Range range);

template <class Element, class Vector>
Result<void> check_elements(std::string_view key, const Vector& vector, Range range) {
    for (const Element value : std::bit_cast<std::array<Element, sizeof(Vector) / sizeof(Element)>>(vector)) {
        TARN_TRY(check_field(key, value, range));
    }
    return {};
}

template <class T>
Result<void> check_field(std::string_view key, const T& value, Range range) {
    if constexpr (requires { value.has_value(); }) {
        return value ? check_field(key, *value, range) : Result<void>{};
    } else if constexpr (std::is_floating_point_v<T>) {
        return check_number(key, value, range);
    } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
        return check_number(key, static_cast<double>(value), range);
    } else if constexpr (std::is_enum_v<T>) {
        return check_number(key, static_cast<double>(value),
                            {0, static_cast<double>(names_of(T{}).size() - 1)});
    } else if constexpr (std::is_same_v<T, DVec3>) {
        return check_elements<double>(key, value, range);
    } else if constexpr (std::is_same_v<T, IVec2>) {
        return check_elements<std::int32_t>(key, value, range);
    } else if constexpr (std::is_same_v<T, Vec3> || std::is_same_v<T, Vec4> || std::is_same_v<T, Mat4>) {
        return check_elements<float>(key, value, range);
    } else if constexpr (std::is_same_v<T, EnvironmentAttributes>) {
        return check_fields(value, "attributes.");
    } else {
        return {};
    }
}

template <class Owner>
Result<void> check_fields(const Owner& owner, std::string_view prefix) {
    Result<void> first;
    for_each_field(owner, [&](std::string_view key, const auto& value, Range range) {
        if (first) {
            first = check_field(key, value, range);
        }
    });
    if (first) {
        return {};
    }
    return Error{.message = first.error().message, .field = std::string(prefix) + first.error().field};
}

template <class Preset>
Result<const Preset*> find_preset(const std::map<std::string, Preset, std::less<>>& presets,
                                  std::string_view kind, std::string_view name, std::string_view key) {
    const auto found = presets.find(name);
    if (found == presets.end()) {
        std::vector<std::string_view> known;
        known.reserve(presets.size());
        for (const auto& preset : presets) {
            known.emplace_back(preset.first);
        }
        return Error{.message = fmt::format("unknown {} \"{}\"; {}", kind, name, suggest(name, known)),
                     .field = std::string(key)};
    }
    if (const auto checked = check_preset(found->second); !checked) {
        return Error{.message = checked.error().message,
                     .field = fmt::format("presets.{}s.{}.{}", kind, name, checked.error().field)};
    }
    return &found->second;
}

} // namespace

Result<void> check_range(std::string_view key, double value, Range range) {
    return check_number(key, value, range);
}

Result<void> check_range(std::string_view key, float value, Range range) {
    return check_number(key, value, range);
}

Result<void> check_preset(const Dimension& dimension) {
    return check_fields(dimension, "");
}

Result<void> check_preset(const Biome& biome) {
    return check_fields(biome, "");
}

Result<const Dimension*> find_dimension(const EnvironmentPresets& presets, std::string_view name,
                                        std::string_view key) {
    return find_preset(presets.dimensions, "dimension", name, key);
}

Result<const Biome*> find_biome(const EnvironmentPresets& presets, std::string_view name,
                                std::string_view key) {
    return find_preset(presets.biomes, "biome", name, key);
}

} // namespace tarn::environment

namespace tarn {

using namespace environment;

Result<void> validate(const EnvironmentState& state, const EnvironmentPresets& presets) {
    TARN_ASSIGN(const Dimension* dimension, find_dimension(presets, state.dimension, "dimension"));
    const bool long_view = dimension->view_chunks.has_value();
    TARN_TRY(check_field("render_distance_chunks", state.render_distance_chunks,
                         long_view ? long_view_range : Range{2, 256}));
    TARN_TRY(check_field("cloud_range_chunks", state.cloud_range_chunks,
                         long_view ? long_view_range : Range{2, 128}));
    TARN_TRY(check_fields(state, ""));
    TARN_TRY(find_biome(presets, state.biome, "biome"));
    if (state.east_biome) {
        TARN_TRY(find_biome(presets, *state.east_biome, "east_biome"));
    }
    if (state.previous_biome) {
        TARN_TRY(find_biome(presets, *state.previous_biome, "previous_biome"));
    }
    return {};
}

EnvironmentState open_world_state() {
    return {.dimension = "open_world", .day_time = 8800};
}

void aim_camera(EnvironmentState& state, DVec3 position, DVec3 target) {
    const DVec3 ahead{target.x - position.x, target.y - position.y, target.z - position.z};
    state.camera_position = position;
    state.yaw_degrees = static_cast<float>(std::atan2(-ahead.x, ahead.z) / radians_per_degree);
    state.pitch_degrees =
        static_cast<float>(std::atan2(-ahead.y, std::hypot(ahead.x, ahead.z)) / radians_per_degree);
}

} // namespace tarn
