// What reflections draw on beyond the frame: the cube map in its place, the height map and the planar image.
#pragma once

#include "render/view/frame.hpp"

namespace tarn::render {

/// The best that the host gives.
enum class Sources : std::uint8_t { sky, placed_cube, planar_image };

struct Outskirts {
    Sources sources = Sources::sky;
    std::array<Ref, 5> all;
};

/// Finds how high the land stands around the cube map.
Outskirts add_skyline(const Frame& frame);

} // namespace tarn::render
