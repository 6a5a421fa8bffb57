// Writes what the water does along each pixel's ray, for what a host draws afterwards.
#pragma once

#include "render/passes/lights/lights.hpp"
#include "render/passes/normals/normals.hpp"

namespace tarn::render {

void add_veil(const Frame& frame, const Surface& surface, const Lights& lights, const Ref& mirror);

} // namespace tarn::render
