// Works out the costly part of the light's way through water, its caustics and shafts, for each 2 by 2
// pixels.
#pragma once

#include "render/passes/normals/normals.hpp"

namespace tarn::render {

Ref add_transport(const Frame& frame, const Surface& surface);

} // namespace tarn::render
