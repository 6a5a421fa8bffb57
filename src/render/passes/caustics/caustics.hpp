// Prepares what caustics are made from: the cascades as lenses, and a map of the surface around the camera.
#pragma once

#include "render/view/frame.hpp"

namespace tarn::render {

using Caustics = std::array<Ref, 2>; // the lenses and the map

/// Whether this frame has caustics or shafts.
inline bool has_sun_patterns(const Frame& frame) {
    return frame.view.quality != Quality::low || frame.constants.lens != lens_in_air;
}

Caustics add_caustics(const Frame& frame, const Ref& materials);

} // namespace tarn::render
