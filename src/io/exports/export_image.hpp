// Layers as images: their scales and encodings.
#pragma once

#include "io/exports/export_output.hpp"

namespace tarn::io {

/// `grid` gains the scale that all parts share, their files and any warnings.
Result<void> export_images(World& world, const Terrain* terrain, const ExportDesc& desc,
                           std::span<const Part> parts, const Tasks& tasks, Exported& grid);

} // namespace tarn::io
