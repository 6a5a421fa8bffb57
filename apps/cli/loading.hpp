// The way from a file to a scene or a world, and the bake's cache.
#pragma once

#include <tarn/io.hpp>
#include <tarn/world.hpp>

#include <filesystem>

namespace tarn::cli {

/// Of the bake's cache. Empty where the user has none.
std::filesystem::path own_cache_folder();

/// Removes the entries that have gone unused the longest.
void trim_cache(const std::filesystem::path& folder);

/// For the commands that do not draw, and so need no terrain whole.
inline constexpr TerrainMemory paged_terrain{std::size_t{128} << 20U};

/// Prints the scene's warnings.
Result<Scene> read_scene(const std::filesystem::path& path, const Tasks& tasks, TerrainMemory memory = {});

bool is_world_file(const std::filesystem::path& path);

/// Opens a world file, or bakes a scene file.
Result<World> open_scene_or_world(const std::filesystem::path& path, const Tasks& tasks);

} // namespace tarn::cli
