// Bends for a stream that was traced straight, because the terrain is too level to show its way.
#pragma once

#include "core/math.hpp"

#include <functional>
#include <span>

namespace tarn::io {

/// `line` is in cells of `cell_m`, about one apart. `height_m` gives the ground at such a point, or NaN where
/// no stream may go. Its ends stay, and so does all that winds already or runs in a valley.
void add_meanders(std::span<glm::dvec2> line, double cell_m,
                  const std::function<double(glm::dvec2)>& height_m);

} // namespace tarn::io
