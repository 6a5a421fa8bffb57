// What solid props do to the water at a place.
#include "bake/dressing/dresser.hpp"
#include "bake/tiles/field.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

constexpr double widest_wake_radius_m = 2; // a broader pier sheds its wake from its corners
constexpr double drowned_cover_m = 0.25;   // the depth at which a model is searched for parts that churn

/// `distance_m` is to a prop's waterline, and under Dresser::influence_m.
void meet_waterline(double distance_m, double cell_m, ShapeSample& water) {
    water.shore_m = std::min(water.shore_m, fading_distance(distance_m, Dresser::influence_m));
    water.flow_mps *= distance_m > -cell_m ? 1 : 0; // the rim's texels blend into the water
}

/// The white water behind something round.
struct Wake {
    double radius_m = 0;
    double churn = 0;
    glm::dvec2 downstream{1, 0};
    double longest_m = 0;

    /// `away` is from its middle.
    [[nodiscard]] double white_water_at(glm::dvec2 away, double cell_m) const {
        const double core_m = std::max(0.8 * radius_m, 0.6 * cell_m);
        const double length_m = std::min(core_m * (4 + 8 * churn), longest_m);
        const double behind_m = glm::dot(away, downstream);
        const double along = behind_m / (behind_m > 0 ? length_m : 1.4 * core_m);
        const double spread_m = 1.4 * core_m + 0.1 * std::max(behind_m, 0.0);
        const double out =
            along * along + (glm::dot(away, away) - behind_m * behind_m) / (spread_m * spread_m);
        return out < 1 ? 0.9 * churn * (1 - out) * (1 - out) : 0;
    }
};

void meet_capsule(const Obstacle& obstacle, glm::dvec2 place, double cell_m, ShapeSample& water) {
    const glm::dvec2 away = obstacle.away(place);
    const double reach_m = Dresser::influence_m + obstacle.waterline_m;
    const double squared = glm::dot(away, away);
    if (squared >= reach_m * reach_m) {
        return;
    }
    if (const double most_m = water.shore_m + obstacle.waterline_m;
        obstacle.waterline_m > 0 && most_m > 0 && squared < most_m * most_m) {
        meet_waterline(std::sqrt(squared) - obstacle.waterline_m, cell_m, water);
    }
    if (obstacle.churn > 0) {
        const Wake wake{obstacle.radius_m, obstacle.churn, obstacle.downstream, reach_m};
        water.white_water += (1 - water.white_water) * wake.white_water_at(away, cell_m);
    }
}

/// The nearest part of the model at this depth leaves the wake of a rock as thick as itself.
double wake_of(const StandingModel& model, glm::dvec2 place, double cover_m, double cell_m,
               const ShapeSample& water) {
    Wake wake{widest_wake_radius_m, churn_of(water.mean_speed_mps, cover_m), water.heading,
              Dresser::influence_m};
    const auto edge =
        wake.churn > 0 ? model.edge_near(place, water.level_m - cover_m, Dresser::influence_m) : std::nullopt;
    if (!edge) {
        return 0;
    }
    wake.radius_m = std::min(edge->radius, widest_wake_radius_m);
    return wake.white_water_at(edge->outwards * std::max(edge->distance + wake.radius_m, 0.0), cell_m);
}

void meet_model(const StandingModel& model, glm::dvec2 place, double cell_m, ShapeSample& water) {
    if (!model.is_within(place, Dresser::influence_m)) {
        return;
    }
    const double reach_m = std::min(std::max(water.shore_m, 2 * cell_m), Dresser::influence_m);
    if (const auto edge = model.edge_near(place, water.level_m, reach_m)) {
        meet_waterline(edge->distance, cell_m, water);
    }
    water.white_water +=
        (1 - water.white_water) * std::max(wake_of(model, place, 0, cell_m, water),
                                           wake_of(model, place, drowned_cover_m, cell_m, water));
}

} // namespace

void Field::meet_obstacles(glm::dvec2 place, Claim& water) const {
    const Obstacles& obstacles = dresser_->obstacles_near(place);
    for (const Obstacle& capsule : obstacles.capsules) {
        meet_capsule(capsule, place, ground_.cell_m, water);
    }
    for (const StandingModel& model : obstacles.models) {
        meet_model(model, place, ground_.cell_m, water);
    }
}

} // namespace tarn
