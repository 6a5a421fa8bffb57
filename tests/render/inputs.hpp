// What the bare host gives the renderer for a take, worked out on the CPU. A colour is four half floats.
#pragma once

#include "render/host.hpp"

namespace tarn::test {

glm::dmat4 projection_of(const Take& take);

/// Every level of the cube map, one after the other. The faces lie as Vulkan's specification has them.
std::vector<std::uint64_t> sky_texels(const Take& take);

struct Painted {
    std::vector<std::uint64_t> colors;
    std::vector<float> depths;
};

Painted painted_scene(const Take& take);

/// The planar image, which has the take's size, and its matrix.
Painted painted_mirror(const Take& take);
glm::mat4 mirror_from_camera(const Take& take);

struct GlassFragment {
    glm::vec4 color{};
    glm::vec4 position{}; // minus the camera's
};

std::vector<GlassFragment> glass_fragments(const Take& take);

} // namespace tarn::test
