// The demo's terrain: a fixed glacial floor, with mountains grown round it.
#include "bake/bodies/segments.hpp"
#include "terrain/generate/mountains.hpp"
#include "terrain/generate/valley_layout.hpp"

#include <tarn/terrain.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace tarn {
namespace {

using erosion::Field;
using erosion::fractal_noise;
using erosion::make_field;
using Polyline = std::vector<glm::dvec2>;

constexpr double extent_m = 4032;
constexpr int coarsest_side = 112; // doubled three times, to cells of 4.5 m
constexpr double summit_m = 830;   // above the floor beneath it
constexpr std::uint64_t floor_seed = 1;
// They frame the view up the valley.
constexpr auto massifs =
    std::to_array<Xz>({{2230, 760}, {1330, 640}, {1130, 1650}, {2950, 1600}, {3130, 2650}});

/// Points along the Catmull-Rom spline through `knots`.
Polyline trace_spline(std::span<const Xz> knots, bool closed) {
    constexpr int steps = 4;
    const int count = static_cast<int>(knots.size());
    const auto knot = [&](int i) {
        return to_glm(knots[closed ? (i + count) % count : std::clamp(i, 0, count - 1)]);
    };
    Polyline line;
    for (int sample = 0; sample <= (closed ? count : count - 1) * steps; ++sample) {
        const int i = sample / steps;
        const double t = static_cast<double>(sample % steps) / steps;
        const glm::dvec2 chord = knot(i + 1) - knot(i);
        const glm::dvec2 leaving = 0.5 * (knot(i + 1) - knot(i - 1)) - chord;
        const glm::dvec2 arriving = 0.5 * (knot(i + 2) - knot(i)) - chord;
        line.push_back(knot(i) + t * chord + t * (1 - t) * ((1 - t) * leaving - t * arriving));
    }
    return line;
}

/// The river's course without its meanders: the way the glacier went.
Polyline trace_trough() {
    Polyline line;
    for (const Xz knot : valley::course) {
        line.push_back(to_glm(knot));
    }
    for (int pass = 0; pass < 4; ++pass) {
        for (std::size_t i = 1; i + 1 < line.size(); ++i) {
            line[i] = (line[i - 1] + line[i] + line[i + 1]) / 3.0;
        }
    }
    return line;
}

double distance_to(const Polyline& line, glm::dvec2 point) {
    double nearest_m2 = std::numeric_limits<double>::max();
    for (std::size_t i = 1; i < line.size(); ++i) {
        const glm::dvec2 edge = line[i] - line[i - 1];
        const glm::dvec2 offset = point - line[i - 1];
        const glm::dvec2 gap =
            offset - edge * std::clamp(glm::dot(offset, edge) / glm::dot(edge, edge), 0.0, 1.0);
        nearest_m2 = std::min(nearest_m2, glm::dot(gap, gap));
    }
    return std::sqrt(nearest_m2);
}

/// How far each sample is outside the lake's shore; negative in the lake.
Field measure_shore(int side, const Tasks& tasks) {
    const Polyline shore = trace_spline(valley::shore, true);
    return make_field(side, extent_m / side, tasks, [&](std::size_t, glm::dvec2 point) {
        return distance_to(shore, point) * (encloses(shore, point) ? -1 : 1);
    });
}

/// How far each sample is beyond the foot of the mountains; negative on the floor.
Field measure_foot(const Tasks& tasks) {
    const Polyline trough = trace_trough();
    const Field shore_m = measure_shore(coarsest_side, tasks);
    return make_field(shore_m.side, shore_m.cell_m, tasks, [&](std::size_t index, glm::dvec2 point) {
        const double half_width_m = glm::mix(70.0, 150.0, glm::smoothstep(1100.0, 2700.0, point.y));
        const double wander_m = 30 * fractal_noise(floor_seed, point / 240.0, 2);
        return std::min(distance_to(trough, point) - half_width_m, shore_m.values[index] - 40.0) + wander_m;
    });
}

/// The floor's height above the lake. It goes on under the mountains.
double floor_height_m(glm::dvec2 point, double shore_m, double river_m) {
    if (shore_m <= 0) {
        return 0;
    }
    // A river's profile is concave: 1.4% at the mouth and 3% at the head.
    const double profile_m = shore_m * (0.014 + 5e-6 * shore_m);
    const double off_river = glm::smoothstep(8.0, 110.0, river_m);
    const double hummocks = off_river * fractal_noise(floor_seed, point / 60.0, 3);
    const double bank_m = 0.6 * glm::smoothstep(8.0, 35.0, river_m) + 4 * off_river + 2.2 * hummocks;
    return profile_m + bank_m * 1.5 * shore_m / (shore_m + 40);
}

} // namespace

Terrain generate_valley(std::uint64_t seed, const Tasks& tasks) {
    tasks.report("valley", 0);
    const Field relief_m = erosion::grow_mountains(measure_foot(tasks), massifs, summit_m, seed, tasks);
    tasks.report("valley", 0.8);

    // Distances are smooth, so a quarter of the resolution is enough to measure them at.
    const int side = relief_m.side / 4;
    const Polyline river = trace_spline(valley::course, false);
    const auto from_river = [&](std::size_t, glm::dvec2 point) { return distance_to(river, point); };
    const Field river_m = make_field(side, extent_m / side, tasks, from_river).doubled().doubled();
    const Field shore_m = measure_shore(side, tasks).doubled().doubled();
    Field ground_m =
        make_field(relief_m.side, relief_m.cell_m, tasks, [&](std::size_t index, glm::dvec2 point) {
            return valley::lake_level_m +
                   floor_height_m(point, shore_m.values[index], river_m.values[index]) +
                   relief_m.values[index];
        });
    tasks.report("valley", 1);
    return {.columns = ground_m.side,
            .rows = ground_m.side,
            .cell_m = {ground_m.cell_m, ground_m.cell_m},
            .heights_m = std::move(ground_m.values)};
}

} // namespace tarn
