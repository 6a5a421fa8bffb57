// Image decoding for the rest of the library.
#pragma once

#include <tarn/io.hpp>

namespace tarn::io {

/// PNG, JPEG, TGA or BMP. An error's message follows a file's name.
Result<RgbaImage> decode_rgba(std::span<const std::byte> bytes);

} // namespace tarn::io
