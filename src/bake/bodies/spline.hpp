// Curves through a scene's points.
#pragma once

#include "core/math.hpp"

#include <span>
#include <vector>

namespace tarn {

struct Curve {
    std::vector<glm::dvec2> points; // a closed curve repeats its first point at its end
    std::vector<double> knots; // for each point, its place among the given ones: 1.5 is midway from 1 to 2
};

enum class Ends : std::uint8_t { open, closed };

/// A centripetal Catmull-Rom spline, which neither loops nor overshoots between uneven points.
Curve spline_through(std::span<const Xz> points, Ends ends, double spacing_m);

/// Straight from each point to the next.
Curve straight_through(std::span<const Xz> points, Ends ends, double spacing_m);

} // namespace tarn
