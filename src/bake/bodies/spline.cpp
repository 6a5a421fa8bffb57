#include "bake/bodies/spline.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

Curve without_repeats(std::span<const Xz> points, Ends ends) {
    Curve given;
    for (double knot = 0; const Xz point : points) {
        if (given.points.empty() || glm::distance(given.points.back(), to_glm(point)) > 1e-9) {
            given.points.push_back(to_glm(point));
            given.knots.push_back(knot);
        }
        ++knot;
    }
    if (ends == Ends::closed && glm::distance(given.points.back(), given.points.front()) > 1e-9) {
        given.points.push_back(given.points.front());
        given.knots.push_back(static_cast<double>(points.size()));
    }
    return given;
}

} // namespace

Curve spline_through(std::span<const Xz> points, Ends ends, double spacing_m) {
    const Curve given = without_repeats(points, ends);
    const bool closed = ends == Ends::closed;
    const auto& p = given.points;
    const std::size_t spans = p.size() - 1;
    const auto tangent = [&](std::size_t at, double span_time) {
        if (!closed && (at == 0 || at == spans)) {
            return at == 0 ? p[1] - p[0] : p[at] - p[at - 1];
        }
        const glm::dvec2 in = p[at] - p[at == 0 ? spans - 1 : at - 1];
        const glm::dvec2 out = p[at == spans ? 1 : at + 1] - p[at];
        const double time_in = std::sqrt(glm::length(in));
        const double time_out = std::sqrt(glm::length(out));
        return span_time * (in / time_in + out / time_out - (in + out) / (time_in + time_out));
    };

    Curve curve;
    for (std::size_t span = 0; span < spans; ++span) {
        const glm::dvec2 chord = p[span + 1] - p[span];
        const double length = glm::length(chord);
        const glm::dvec2 start = tangent(span, std::sqrt(length));
        const glm::dvec2 finish = tangent(span + 1, std::sqrt(length));
        const int steps = static_cast<int>(std::ceil(length / spacing_m));
        for (int step = 0; step < steps; ++step) {
            const double t = static_cast<double>(step) / steps;
            curve.points.push_back(p[span] + t * (start + t * (3.0 * chord - 2.0 * start - finish +
                                                               t * (start + finish - 2.0 * chord))));
            curve.knots.push_back(glm::mix(given.knots[span], given.knots[span + 1], t));
        }
    }
    curve.points.push_back(p.back());
    curve.knots.push_back(given.knots.back());
    return curve;
}

Curve straight_through(std::span<const Xz> points, Ends ends, double spacing_m) {
    const Curve given = without_repeats(points, ends);
    Curve curve;
    for (std::size_t span = 0; span + 1 < given.points.size(); ++span) {
        const int steps = static_cast<int>(
            std::ceil(glm::distance(given.points[span], given.points[span + 1]) / spacing_m));
        for (int step = 0; step < steps; ++step) {
            const double t = static_cast<double>(step) / steps;
            curve.points.push_back(given.points[span] + t * (given.points[span + 1] - given.points[span]));
            curve.knots.push_back(glm::mix(given.knots[span], given.knots[span + 1], t));
        }
    }
    curve.points.push_back(given.points.back());
    curve.knots.push_back(given.knots.back());
    return curve;
}

} // namespace tarn
