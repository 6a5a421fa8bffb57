// Lights the water over the host's frame, from above and from below.
#pragma once

#include "render/passes/lights/lights.hpp"
#include "render/passes/normals/normals.hpp"

namespace tarn::render {

/// What the pass writes. Until then, another may use it as scratch.
Ref lit_image(const Frame& frame);

void add_lighting(const Frame& frame, const Surface& surface, const Lights& lights, const Ref& mirror,
                  const Ref& transport, const Ref& lit);

} // namespace tarn::render
