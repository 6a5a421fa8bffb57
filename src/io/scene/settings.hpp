// The tables of a scene file that need no terrain.
#pragma once

#include "io/scene/table.hpp"

namespace tarn::io {

/// Reads every table but [terrain], [ocean], [[lake]] and [[river]], with the meshes that they name.
Scene read_settings(const SceneTable& root, const std::filesystem::path& folder);

} // namespace tarn::io
