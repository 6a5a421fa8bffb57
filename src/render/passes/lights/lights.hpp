// Lists the local lights of each tile of pixels.
#pragma once

#include "render/view/frame.hpp"

namespace tarn::render {

using Lights = std::array<Ref, 2>; // as lights.glsl reads them

Lights add_lights(const Frame& frame);

} // namespace tarn::render
