// What the readers of a scene file's tables share.
#pragma once

#include "io/scene/table.hpp"

#include <filesystem>
#include <span>

namespace tarn::io {

template <class T, class Value>
void assign(T& target, std::optional<Value> value) {
    if (value) {
        target = static_cast<T>(*std::move(value));
    }
}

void refuse_without(const SceneTable& table, std::string_view key, std::string_view partner);
void require_one_of(const SceneTable& table, std::string_view first, std::string_view second);

/// The index of the key's text among `choices`.
std::optional<std::size_t> read_choice(const SceneTable& table, std::string_view key, std::string_view noun,
                                       std::span<const std::string_view> choices);

/// Of a text that `key` holds.
std::filesystem::path path_of(const SceneTable& table, const std::filesystem::path& folder,
                              std::string_view key, std::string text);
std::filesystem::path read_path(const SceneTable& table, const std::filesystem::path& folder,
                                std::string_view key = "file");

std::optional<DVec3> read_xyz(const SceneTable& table, std::string_view key);

inline constexpr std::string_view look_keys[] = {"amplitude", "scale", "speed", "roughness", "foam", "algae"};

/// The look of the type named `water`, changed by the table's keys. Nothing if it has none of them.
std::optional<WaterLook> read_look(const SceneTable& table, std::string_view water,
                                   std::span<const WaterType> own_waters);

/// Reads every table but [terrain], [ocean], [[lake]] and [[river]], with the meshes that they name.
Scene read_settings(const SceneTable& root, const std::filesystem::path& folder);

} // namespace tarn::io
