// What the scene's reader and the exporter both ask of a model.
#pragma once

#include <tarn/props.hpp>
#include <tarn/result.hpp>

#include <filesystem>
#include <vector>

namespace tarn::io {

/// As `tarn::load_model`. Adds the file to `files`, with the buffers and textures that it names.
Result<Model> load_model(const std::filesystem::path& path, std::vector<std::filesystem::path>& files);

/// Of the box around the model. A scene gives a model's size as this, and a world holds it as a scale.
double longest_side_m(const Model& model);

} // namespace tarn::io
