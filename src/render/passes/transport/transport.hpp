// Works out the costly part of the light's way through water, its caustics and shafts.
#pragma once

#include "render/passes/caustics/caustics.hpp"
#include "render/passes/normals/normals.hpp"

namespace tarn::render {

Ref add_transport(const Frame& frame, const Surface& surface, const Caustics& caustics,
                  const Splashes& splashes);

} // namespace tarn::render
