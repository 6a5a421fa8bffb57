// What the window shows until the picture has caught up with the camera.
#pragma once

#include "editor/navigator.hpp"

#include <vector>

namespace tarn::editor {

/// Two small images, in rows from the top, to stretch over a view.
struct Sketch {
    static constexpr std::uint32_t side = 56;

    std::vector<std::uint32_t> relief{}; // RGBA8
    std::vector<std::uint64_t> drape{}; // half floats: u and v in an earlier picture, and how far that covers
};

Sketch sketch(const Land& land, const Lens& lens, const Lens& earlier);

} // namespace tarn::editor
