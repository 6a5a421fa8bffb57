#include "bake/river_profile.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tarn {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// A mean over `half` points either side, narrowing at the ends. It keeps an even slope, and keeps descent.
void smooth(std::vector<double>& levels, std::size_t half) {
    std::vector<double> sums(levels.size() + 1);
    for (std::size_t at = 0; at < levels.size(); ++at) {
        sums[at + 1] = sums[at] + (levels[at] - levels[0]);
    }
    for (std::size_t at = 1; at < levels.size(); ++at) {
        const std::size_t reach = std::min({half, at, levels.size() - 1 - at});
        const double mean = (sums[at + reach + 1] - sums[at - reach]) / static_cast<double>(2 * reach + 1);
        levels[at] = std::min(levels[0] + mean, levels[at - 1]);
    }
}

/// How far a river's level may differ from that of other water `distance_m` away.
double leeway_m(double distance_m, double width_m) {
    const double clear_m = std::max(std::abs(distance_m) - width_m, 0.0);
    return 0.004 * clear_m * clear_m;
}

} // namespace

std::vector<double> river_levels(std::span<const ProfilePoint> points) {
    // An elevation model's errors over a river are bridges and trees, which stand too high: trust the lows.
    std::vector<double> levels;
    double lowest = infinity;
    double widths = 0;
    for (const ProfilePoint& point : points) {
        lowest = point.fixed_m ? *point.fixed_m : std::min(lowest, point.wanted_m);
        levels.push_back(lowest);
        widths += point.width_m;
    }
    const double widths_in_points = widths / std::max(points.back().distance_m, 1e-9);
    for (int pass = 0; pass < 2; ++pass) {
        smooth(levels, 2 + static_cast<std::size_t>(std::min(widths_in_points, 1e6)));
    }

    const ProfilePoint* upstream = nullptr;
    for (std::size_t at = 0; at < points.size(); ++at) {
        upstream = points[at].fixed_m ? &points[at] : upstream;
        if (upstream != nullptr) {
            const double leeway = leeway_m(points[at].distance_m - upstream->distance_m, upstream->width_m);
            levels[at] = std::clamp(levels[at], *upstream->fixed_m - leeway, *upstream->fixed_m);
        }
    }
    const ProfilePoint* downstream = nullptr;
    for (std::size_t at = points.size(); at-- > 0;) {
        downstream = points[at].fixed_m ? &points[at] : downstream;
        if (downstream != nullptr) {
            const double leeway =
                leeway_m(points[at].distance_m - downstream->distance_m, downstream->width_m);
            levels[at] = std::clamp(levels[at], *downstream->fixed_m, *downstream->fixed_m + leeway);
        }
    }
    return levels;
}

} // namespace tarn
