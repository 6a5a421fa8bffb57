// What solid props do to the water at a place.
#include "bake/dresser.hpp"
#include "bake/field.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {

void Field::meet_obstacles(glm::dvec2 place, Claim& water) const {
    for (const Obstacle& obstacle : dresser_->obstacles_near(place)) {
        const glm::dvec2 away = obstacle.away(place);
        const double reach_m = Dresser::influence_m + obstacle.waterline_m;
        const double squared = glm::dot(away, away);
        if (squared >= reach_m * reach_m) {
            continue;
        }
        if (const double most_m = water.shore_m + obstacle.waterline_m;
            obstacle.waterline_m > 0 && most_m > 0 && squared < most_m * most_m) {
            // True nearby, and growing without bound where its influence ends, so that it leaves no step.
            const double distance_m = std::sqrt(squared) - obstacle.waterline_m;
            const double out = std::max(2 * distance_m / Dresser::influence_m - 1, 0.0);
            water.shore_m = std::min(water.shore_m, distance_m / (1 - out * out));
            water.flow_mps *= distance_m > -ground_.cell_m ? 1 : 0; // the rim's texels blend into the water
        }
        if (obstacle.churn > 0) {
            const double radius_m = std::max(0.8 * obstacle.radius_m, 0.6 * ground_.cell_m);
            const double length_m = std::min(radius_m * (4 + 8 * obstacle.churn), reach_m);
            const double behind_m = glm::dot(away, obstacle.downstream);
            const double along = behind_m / (behind_m > 0 ? length_m : 1.4 * radius_m);
            const double spread_m = 1.4 * radius_m + 0.1 * std::max(behind_m, 0.0);
            const double out = along * along + (squared - behind_m * behind_m) / (spread_m * spread_m);
            if (out < 1) {
                water.white_water += (1 - water.white_water) * 0.9 * obstacle.churn * (1 - out) * (1 - out);
            }
        }
    }
}

} // namespace tarn
