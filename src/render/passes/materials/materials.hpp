// Turns each water type and this frame's light into losses and radiance.
#pragma once

#include "render/view/frame.hpp"

namespace tarn::render {

Ref add_materials(const Frame& frame);

/// The same, for work that has no view.
Ref add_materials(Steps& steps, Workspace& workspace, const WorldRefs& world, int water_count, bool when);

} // namespace tarn::render
