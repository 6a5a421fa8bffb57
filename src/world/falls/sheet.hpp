// The shape of a fall's water, for C++.
#pragma once

#include "core/math.hpp"

#include <tarn/world.hpp>

#include <optional>

namespace tarn::falling {

using glm::abs, glm::max, glm::min, glm::sqrt, glm::vec3;

#define TARN_SHEET_FUNCTION inline
#include "world/falls/sheet.glsl"
#undef TARN_SHEET_FUNCTION

/// Nothing for a fall without width, drop or water.
std::optional<Sheet> sheet_of(const Fall& fall, double cell_m);

} // namespace tarn::falling
