// What solid props do to the water at a place.
#include "bake/dressing/dresser.hpp"
#include "bake/tiles/field.hpp"
#include "world/waves/rapids.hpp"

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

/// What something round does to a current.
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

    /// Water piles up before it, and drops into a hole behind, from which a wave runs out on either side.
    void shape(glm::dvec2 away, ShapeSample& water) const {
        constexpr double head_share = 0.9; // of the speed's head, that the pillow has
        constexpr double highest_m = 0.4;
        constexpr double sweep = 0.55;
        const double speed_mps = water.mean_speed_mps;
        const double length_m =
            std::max(3.2 * radius_m, 1.0 / standing_cycles(static_cast<float>(speed_mps), HUGE_VALF));
        const double behind_m = glm::dot(away, downstream) + radius_m; // of its upstream face
        const double aside_m = std::abs(turn({}, downstream, away));
        const double along = behind_m / std::min(behind_m > 0 ? 1.9 * length_m : 0.5 * length_m, longest_m);
        const double across = aside_m / (radius_m + 1 + 0.45 * std::max(behind_m, 0.0));
        const double near =
            glm::smoothstep(1.0, 0.15, along * along + across * across) * std::min(2 * churn, 1.0);
        if (near > 0) {
            const double turns =
                (std::max(behind_m, 0.4 * behind_m) - sweep * std::max(aside_m - radius_m, 0.0)) / length_m;
            const double pillow_m =
                std::min(head_share * speed_mps * speed_mps / (2 * gravity_mps2), highest_m);
            water.standing_m =
                glm::mix(water.standing_m, pillow_m * glm::dvec2(phasor(static_cast<float>(turns))), near);
        }
    }

    /// Its foam ages as it drifts on.
    [[nodiscard]] double lace_at(glm::dvec2 away) const {
        const double along = glm::dot(away, downstream) / longest_m;
        const double across = turn({}, downstream, away) / (radius_m + 1);
        return churn * glm::smoothstep(0.0, 0.1, along) *
               glm::smoothstep(1.0, 0.3, along * along + across * across);
    }

    void stir(glm::dvec2 away, double cell_m, ShapeSample& water) const {
        water.white_water += (1 - water.white_water) * white_water_at(away, cell_m);
        water.lace = std::max(water.lace, lace_at(away));
        shape(away, water);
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
        Wake{obstacle.radius_m, obstacle.churn, obstacle.downstream, reach_m}.stir(away, cell_m, water);
    }
}

/// The nearest part of the model at this depth leaves the wake of a rock as thick as itself.
ShapeSample in_wake_of(const StandingModel& model, glm::dvec2 place, double cover_m, double cell_m,
                       ShapeSample water) {
    Wake wake{widest_wake_radius_m, churn_of(water.mean_speed_mps, cover_m), water.heading,
              Dresser::influence_m};
    if (const auto edge = wake.churn > 0
                              ? model.edge_near(place, water.level_m - cover_m, Dresser::influence_m)
                              : std::nullopt) {
        wake.radius_m = std::min(edge->radius, widest_wake_radius_m);
        wake.stir(edge->outwards * std::max(edge->distance + wake.radius_m, 0.0), cell_m, water);
    }
    return water;
}

void meet_model(const StandingModel& model, glm::dvec2 place, double cell_m, ShapeSample& water) {
    if (!model.is_within(place, Dresser::influence_m)) {
        return;
    }
    const double reach_m = std::min(std::max(water.shore_m, 2 * cell_m), Dresser::influence_m);
    if (const auto edge = model.edge_near(place, water.level_m, reach_m)) {
        meet_waterline(edge->distance, cell_m, water);
    }
    const ShapeSample drowned = in_wake_of(model, place, drowned_cover_m, cell_m, water);
    const ShapeSample awash = in_wake_of(model, place, 0, cell_m, water);
    water.white_water = std::max(drowned.white_water, awash.white_water);
    water.lace = std::max(drowned.lace, awash.lace);
    water.standing_m = (drowned.standing_m + awash.standing_m) / 2.0;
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
