// Asks a query about each near cluster that the pyramid could not decide.
#pragma once

#include "render/passes/visibility/visibility.hpp"

namespace tarn::render {

/// Gives 64 bits for each, which are 0 where it is hidden.
Ref add_occlusion(const Frame& frame, const Visibility& visibility);

} // namespace tarn::render
