// Copies the lit water and its depth into the host's targets.
#pragma once

#include "render/passes/normals/normals.hpp"

namespace tarn::render {

void add_composite(const Frame& frame, const Surface& surface, const Ref& lit);

} // namespace tarn::render
