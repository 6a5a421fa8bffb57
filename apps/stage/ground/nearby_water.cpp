#include "stage/ground/nearby_water.hpp"

#include <tarn/query.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace tarn::stage {
namespace {

// Points on a spiral around the camera, out to 18 km.
constexpr int spiral_points = 6000;
constexpr double spiral_scale_m = 6;
constexpr double spiral_growth = 8.0 / spiral_points;

struct Spot {
    glm::dvec3 surface;
    SurfaceSample water;
    double area_m2 = 0; // that it stands for
};

std::vector<Spot> wet_spots_around(const Snapshot& world, glm::dvec3 eye) {
    constexpr double golden_angle = 2.399963;
    const auto radius_m = [](int index) { return spiral_scale_m * std::expm1(spiral_growth * index); };
    std::vector<DVec3> points;
    points.reserve(spiral_points);
    for (int index = 0; index < spiral_points; ++index) {
        const double angle = golden_angle * index;
        points.push_back(to_api(eye + radius_m(index) * glm::dvec3(std::cos(angle), 0, std::sin(angle))));
    }
    std::vector<SurfaceSample> water(points.size());
    static_cast<void>(sample_still_water(world, points, water)); // fails only on spans of unequal length
    std::vector<Spot> spots;
    for (int index = 0; index < spiral_points; ++index) {
        if (water[index].wet()) {
            spots.push_back({{points[index].x, water[index].level_m, points[index].z},
                             water[index],
                             pi * (std::pow(radius_m(index + 1), 2) - std::pow(radius_m(index), 2))});
        }
    }
    return spots;
}

/// The root mean square of the waves' rise.
double waviness_m(const Snapshot& world, const std::vector<DVec3>& points) {
    std::vector<SurfaceSample> water(points.size());
    static_cast<void>(sample_surface(world, 0, points, water));
    double squares_m2 = 0;
    for (const SurfaceSample& sample : water) {
        squares_m2 += std::pow(sample.surface_m - sample.level_m, 2);
    }
    return std::sqrt(squares_m2 / static_cast<double>(water.size()));
}

} // namespace

Probe find_probe(const Snapshot& world, const Viewpoint& camera) {
    const Frustum frustum(camera);
    Probe probe{camera.position};
    double best_m = std::numeric_limits<double>::infinity();
    for (const Spot& spot : wet_spots_around(world, camera.position)) {
        const double away_m = glm::distance(spot.surface, camera.position);
        const double cost_m = (away_m + 20) * (frustum.meets(spot.surface, spot.surface) ? 1 : 4) *
                              (1 + 20 / (2 + std::abs(spot.water.shore_m)));
        if (cost_m < best_m) {
            best_m = cost_m;
            probe = {spot.surface + glm::dvec3(0, 1.5, 0), away_m};
        }
    }
    return probe;
}

std::optional<double> find_mirror_level(const Snapshot& world, const Viewpoint& camera) {
    constexpr double same_level_m = 0.1;
    constexpr double least_height_m = 0.05; // of the camera: from nearer, the mirror is seen edge on
    constexpr double least_share = 0.02;    // of the picture
    constexpr double fastest_mps = 1;
    constexpr double roughest_m = 0.1;
    struct Sheet {
        double steradians = 0;
        std::vector<DVec3> points{};
    };
    const Frustum frustum(camera);
    std::map<long long, Sheet> sheets;
    for (const Spot& spot : wet_spots_around(world, camera.position)) {
        const glm::dvec3 sight = spot.surface - camera.position;
        if (frustum.meets(spot.surface, spot.surface) && std::abs(sight.y) > least_height_m &&
            glm::length(to_glm(spot.water.flow_mps)) < fastest_mps) {
            Sheet& sheet = sheets[std::llround(spot.surface.y / same_level_m)];
            sheet.steradians += spot.area_m2 * std::abs(sight.y) / std::pow(glm::length(sight), 3);
            sheet.points.push_back(to_api(spot.surface));
        }
    }
    const auto largest =
        std::ranges::max_element(sheets, {}, [](const auto& entry) { return entry.second.steradians; });
    const auto half_sine = [&](int axis) { return 1 / std::hypot(1.0, camera.clip_from_view[axis][axis]); };
    const double picture_steradians = 4 * std::asin(half_sine(0) * half_sine(1));
    if (largest == sheets.end() || largest->second.steradians < least_share * picture_steradians ||
        waviness_m(world, largest->second.points) > roughest_m) {
        return std::nullopt;
    }
    return largest->second.points[largest->second.points.size() / 2].y;
}

} // namespace tarn::stage
