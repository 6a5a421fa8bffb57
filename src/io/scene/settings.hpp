// The tables of a scene file that need no terrain.
#pragma once

#include "io/meshes/gltf.hpp"
#include "io/scene/table.hpp"

namespace tarn::io {

/// How to reach the meshes and pictures that a scene names. Neither is asked for once the scene has a fault.
struct NamedFiles {
    std::filesystem::path folder{}; // where paths start from
    /// Adds what it reads to `files`.
    Result<Model> (*load_model)(const std::filesystem::path& path, std::vector<std::filesystem::path>& files,
                                VertexColors colors) = nullptr;
    Result<std::filesystem::path> (*find)(const std::filesystem::path& path) = nullptr;
};

/// Reads every table but [terrain], [ocean], [[lake]] and [[river]], with the meshes that they name.
Scene read_settings(const SceneTable& root, const NamedFiles& files);

} // namespace tarn::io
