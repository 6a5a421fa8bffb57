// A texel's standing wave, churn and old foam, once its depth and current are known.
#include "bake/tiles/field.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

/// Old foam is swept out of the main current. It gathers along the seam beside that, and in eddies.
double gathering(const ShapeSample& water) {
    constexpr double in_current = 0.2;
    constexpr double in_eddy = 0.75;
    constexpr double seam_pace = 0.5; // of the mean speed
    constexpr double seam_width = 0.3;
    const double pace = glm::dot(water.flow_mps, water.heading) / std::max(water.mean_speed_mps, 0.1);
    return std::max(glm::mix(in_eddy, in_current, glm::smoothstep(-0.1, 0.5, pace)),
                    glm::smoothstep(seam_width, 0.0, std::abs(pace - seam_pace)));
}

} // namespace

void Field::store_rapids(glm::dvec2 place, const Claim& water, Texel& texel) const {
    constexpr double highest_m = 0.6;
    constexpr double highest_share = 0.4; // of the depth: a wave of twice that height breaks
    const double room_m = std::clamp(highest_share * (texel.level_m - texel.bed_m), 0.0, highest_m);
    const glm::dvec2 wave =
        glm::round(water.standing_m * (Texel::standing_steps * room_m /
                                       std::max({glm::length(water.standing_m), room_m, 1e-9})));
    texel.standing_real = static_cast<std::int8_t>(wave.x);
    texel.standing_imaginary = static_cast<std::int8_t>(wave.y);
    double churn = water.churn;
    for (const Plunge& plunge : finishing_.plunges) {
        churn = std::max(churn, plunge.churn_at(place, texel.level_m));
    }
    // Land keeps none, but for the texels that blend into the water.
    if (texel.shore_m > -2 * edge_cells * ground_.cell_m) {
        texel.churn = to_byte(std::clamp(churn, 0.0, 1.0));
        texel.lace = to_byte(std::clamp(water.lace * gathering(water), 0.0, 1.0));
    }
}

} // namespace tarn
