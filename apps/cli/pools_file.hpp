// The JSON file of water that `tarn query --pools` adds.
#pragma once

#include <tarn/world.hpp>

#include <map>

namespace tarn::cli {

/// Gives each pool's name.
Result<std::map<PoolId, std::string>> add_pools(World& world, const std::filesystem::path& path);

} // namespace tarn::cli
