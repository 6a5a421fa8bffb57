// The water's still surface and its falls as glTF.
#pragma once

#include "io/exports/export_output.hpp"

namespace tarn::io {

/// Writes the triangles that meet `grid`, each into one part, and no part that has none. `grid` gains their
/// count, their spacing and the files.
Result<void> export_mesh(World& world, const ExportDesc& desc, std::span<const Part> parts,
                         const Tasks& tasks, Exported& grid);

/// Writes a sheet for each fall in the area, and returns how many.
Result<std::size_t> export_falls(const WorldInfo& info, const ExportDesc& desc, const Output& output);

} // namespace tarn::io
