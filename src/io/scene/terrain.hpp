// A scene file's [terrain].
#pragma once

#include "io/scene/memo.hpp"
#include "io/scene/table.hpp"

#include <tarn/io.hpp>

namespace tarn::io {

inline constexpr std::string_view encoding_names[] = {"terrarium",
                                                      "terrain-rgb"}; // in HeightEncoding's order

struct TerrainPlan {
    TerrainFile file{};
    std::string_view generator{}; // empty for a file
    std::uint64_t seed = 7;
};

/// The keys of [terrain] but `file` that stand for these, each with its value in TOML.
std::vector<std::pair<std::string, std::string>> terrain_keys(const TerrainFile& file);

/// For a new scene: the name of the terrain's file or folder, without its endings.
std::string terrain_name(const std::filesystem::path& path);

TerrainPlan read_terrain(const SceneTable& table, const std::filesystem::path& folder);

/// Sets the scene's terrain and the files that it came from. `memo` may be null; with one, `warnings` may
/// not.
Result<void> add_terrain(const TerrainPlan& plan, SceneMemo* memo, const Tasks& tasks,
                         std::vector<std::string>* warnings, Scene& scene);

} // namespace tarn::io
