// Finds what each patch of water mirrors, and smears that as its roughness does.
#pragma once

#include "render/passes/normals/normals.hpp"

namespace tarn::render {

Ref add_reflections(const Frame& frame, const Surface& surface);

} // namespace tarn::render
