// Finds what each patch of water mirrors, and smears that as its roughness does.
#pragma once

#include "render/passes/normals/normals.hpp"
#include "render/passes/reflections/outskirts.hpp"

namespace tarn::render {

/// `scratch` is an RGBA16F image of at least a texel for each patch.
Ref add_reflections(const Frame& frame, const Surface& surface, const Outskirts& outskirts,
                    const Ref& scratch);

} // namespace tarn::render
