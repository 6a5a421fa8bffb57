// Meshes of water as a glTF file.
#pragma once

#include "core/math.hpp"
#include "io/exports/outputs.hpp"

#include <string>
#include <vector>

namespace tarn::io {

struct WaterMesh {
    std::string name{};
    std::string water{};                 // names its material
    std::vector<glm::dvec3> positions{}; // in world space; not empty
    std::vector<glm::dvec3> normals{};   // of any length
    std::vector<glm::vec2> uvs{};
    std::vector<std::uint32_t> indices{};
    bool two_sided = false;
    std::vector<std::pair<std::string, double>> extras{}; // of its node
};

/// With a node for each mesh, as .glb or .gltf by the output's ending.
Result<void> write_gltf(const Output& output, std::span<const WaterMesh> meshes);

} // namespace tarn::io
