// The water's still surface as glTF.
#pragma once

#include "io/exports/outputs.hpp"

#include <tarn/export.hpp>

namespace tarn::io {

/// Writes the triangles that meet `grid`, and returns their count.
Result<std::size_t> export_mesh(World& world, const Exported& grid, const Output& output, const Tasks& tasks);

} // namespace tarn::io
