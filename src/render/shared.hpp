// The shaders' shared definitions, as C++.
#pragma once

#include "core/math.hpp"

namespace tarn::render {

using glm::ivec2, glm::ivec4, glm::mat4, glm::uint, glm::vec2, glm::vec4;

#include "render/shaders/shared.glsl"

} // namespace tarn::render
