// Rivers that a map gives as the polygon of their banks.
#pragma once

#include "io/vectors/outlines.hpp"

namespace tarn::io {

/// Sets the `channels` and `slopes` of the placed outlines that are shaped like a river. Pieces of one river
/// that touch become one outline. Call it in a GdalScope.
void find_river_banks(std::vector<Outline>& outlines, OutlineKind kind, const Terrain& terrain);

/// Where a map has both a river's line and its banks, the line is the river and the banks are its width.
/// Gives that to the rivers that state none, and says of each polygon whether a line runs along it.
std::vector<bool> widen_to_banks(std::span<River> rivers, std::span<const Outline* const> banks);

} // namespace tarn::io
