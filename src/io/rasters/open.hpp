// Opens a raster, once it is sure that nothing that it names can lead off this machine.
#pragma once

#include "io/archives.hpp"

namespace tarn::io {

/// Null if the file is in no format of height grids. Adds the files that a VRT names to `parts`. The error
/// holds only a message.
Result<Dataset> open_raster(GdalScope& gdal, const std::string& name,
                            std::vector<std::filesystem::path>& parts);

} // namespace tarn::io
