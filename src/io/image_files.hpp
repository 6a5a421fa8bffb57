// Image codecs for the rest of the library.
#pragma once

#include "io/gdal.hpp"

#include <tarn/io.hpp>

#include <functional>

namespace tarn::io {

/// PNG, JPEG, TGA or BMP. An error's message follows a file's name.
Result<RgbaImage> decode_rgba(std::span<const std::byte> bytes);

/// The caller's samples: rows from the top, with the bands of a pixel side by side.
struct Samples {
    const void* values = nullptr;
    int columns = 0;
    int rows = 0;
    int bands = 1;
    GDALDataType type = GDT_Float32;
};

/// `describe` may give the dataset its place and labels before it is encoded.
Result<void> write_with_gdal(const std::filesystem::path& path, const Samples& samples, const char* driver,
                             std::vector<const char*> options,
                             const std::function<void(GDALDatasetH)>& describe = {});

/// Of floats. One band becomes the channel Y; two or three become R, G and B, with 0 for a missing blue.
Result<void> write_with_tinyexr(const std::filesystem::path& path, const Samples& samples);

} // namespace tarn::io
