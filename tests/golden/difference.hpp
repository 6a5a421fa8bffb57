// How different two pictures look: CIELAB distance after the eye's blur, after S-CIELAB (Zhang and Wandell
// 1996).
#pragma once

#include <tarn/io.hpp>

namespace tarn::test {

using Srgb = RgbImage<std::uint8_t>;

inline constexpr int region_side = 12; // pixels

/// In CIE 1976 units, of which about 2 are just noticeable side by side.
struct Difference {
    double mean = 0;
    double worst_region = 0; // the mean of a square of `region_side`, wherever that is greatest
    std::vector<float> by_pixel{};
};

/// Throws unless the two have one size.
Difference difference_of(const Srgb& a, const Srgb& b);

} // namespace tarn::test
