// Lights the water over the host's frame, from above and from below.
#pragma once

#include "render/passes/lights/lights.hpp"
#include "render/passes/normals/normals.hpp"

namespace tarn::render {

Ref add_lighting(const Frame& frame, const Surface& surface, const Lights& lights, const Ref& mirror,
                 const Ref& transport);

} // namespace tarn::render
