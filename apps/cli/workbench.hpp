// What the commands share: threads, progress on standard error, and the way from a file to a world.
#pragma once

#include <tarn/bake.hpp>
#include <tarn/io.hpp>
#include <tarn/world.hpp>

#include <nlohmann/json_fwd.hpp>

#include <filesystem>

namespace tarn::cli {

/// `threads` is 0 for one on each core. A step reports its progress once it has taken a second.
Tasks make_tasks(int threads = 0);

/// Of the bake's cache. Empty where the user has none.
std::filesystem::path own_cache_folder();

/// Removes the entries that have gone unused the longest.
void trim_cache(const std::filesystem::path& folder);

/// For the commands that do not draw, and so need no terrain whole.
inline constexpr TerrainMemory paged_terrain{std::size_t{128} << 20U};

/// Prints the scene's warnings.
Result<Scene> read_scene(const std::filesystem::path& path, const Tasks& tasks, TerrainMemory memory = {});

/// On standard error.
void print_notes(std::span<const BakeNote> notes);

Result<World> bake_world(const Scene& scene, const Tasks& tasks);

bool is_world_file(const std::filesystem::path& path);

/// Opens a world file, or bakes a scene file.
Result<World> open_scene_or_world(const std::filesystem::path& path, const Tasks& tasks);

void print_json(const nlohmann::ordered_json& value);

} // namespace tarn::cli
