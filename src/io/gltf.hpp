// What the scene's reader and the exporter both ask of a model.
#pragma once

#include <tarn/props.hpp>

namespace tarn::io {

/// Of the box around the model. A scene gives a model's size as this, and a world holds it as a scale.
double longest_side_m(const Model& model);

} // namespace tarn::io
