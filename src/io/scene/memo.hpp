// Reading one scene many times over, as an editor does, without reading its terrain and map files again.
#pragma once

#include "io/vectors/outlines.hpp"

#include <tarn/tasks.hpp>

#include <memory>

namespace tarn::io {

/// What the last reading took from other files. It is used while their keys and times of change stay the
/// same.
struct SceneMemo {
    struct PlacedOutlines {
        Outlines outlines{};
        std::vector<std::string> warnings{};
    };

    std::string terrain_key{};
    std::shared_ptr<const Terrain> terrain{};
    std::vector<std::string> terrain_warnings{};
    std::map<std::string, PlacedOutlines> outlines{};
    std::vector<std::filesystem::path> terrain_parts{};
    bool heeds_sea_level = false; // the terrain was read for this one, and may differ for another
    std::optional<double> sea_level_m{};
};

/// Differs once the file, or one in the folder, has been written again.
std::string stamp_of(const std::filesystem::path& path);

/// As `parse_scene`. The scene's terrain is paged from `memo.terrain`, so the scene is cheap to copy.
Result<Scene> parse_scene_again(std::string_view text, const std::filesystem::path& path, SceneMemo& memo,
                                const Tasks& tasks, std::vector<std::string>& warnings);

} // namespace tarn::io
