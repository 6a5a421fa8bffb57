// The boundary of the union of closed parts that may overlap, nest or touch.
#pragma once

#include "world/floating/mesh.hpp"

#include <optional>

namespace tarn::floating {

/// The pieces of `triangles` that have the solid on one side only, each once and facing outwards. A triangle
/// that nothing crosses stays whole. Empty where the parts cross too often, or too finely to tell inside from
/// outside.
std::optional<std::vector<Corners>> outer_skin(std::span<const Corners> triangles);

} // namespace tarn::floating
