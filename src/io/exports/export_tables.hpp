// Props and rivers as rows of text. Each call returns how many of them it wrote.
#pragma once

#include "io/exports/export_output.hpp"

namespace tarn::io {

/// The props in the area, in the world's order, and the body that each stands in or beside.
Result<std::size_t> export_props(World& world, const ExportDesc& desc, const Output& output,
                                 const Tasks& tasks);

/// The whole of each river that has a point in the area.
Result<std::size_t> export_splines(const World& world, const ExportDesc& desc, const Output& output);

} // namespace tarn::io
