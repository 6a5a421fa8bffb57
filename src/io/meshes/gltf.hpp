// A model, with the files that it comes from.
#pragma once

#include <tarn/props.hpp>
#include <tarn/result.hpp>

#include <filesystem>
#include <vector>

namespace tarn::io {

/// Whether the material's colour multiplies them.
enum class VertexColors : std::uint8_t { tinted, as_painted };

/// As `tarn::load_model`. Adds the file to `files`, with the buffers and textures that it names.
Result<Model> load_model(const std::filesystem::path& path, std::vector<std::filesystem::path>& files,
                         VertexColors colors = VertexColors::tinted);

} // namespace tarn::io
