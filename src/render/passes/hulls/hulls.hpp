// Counts the faces of hulls behind each pixel's water, to find what is inside a boat.
#pragma once

#include "render/passes/still/still.hpp"

namespace tarn::render {

Ref add_hulls(const Frame& frame, const Hits& hits);

} // namespace tarn::render
