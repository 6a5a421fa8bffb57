// What paint does to the water at a place.
#include "bake/paint/painting.hpp"
#include "bake/tiles/field.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

/// Of three waters, the one with the least share is left out.
void paint_water(std::uint16_t painted, double share, Texel& texel) {
    const double second =
        texel.water == texel.river_water ? (texel.river_share > 127 ? 1 : 0) : texel.river_share / 255.0;
    const bool takes_second =
        texel.river_water != texel.water && (texel.river_water == painted || texel.water == painted)
            ? texel.river_water == painted
            : second < 0.5;
    std::uint16_t& slot = takes_second ? texel.river_water : texel.water;
    const double held = takes_second ? second : 1 - second;
    if (slot != painted && share < held * (1 - share)) {
        return;
    }
    const double own = slot == painted ? glm::mix(held, 1.0, share)
                                       : share / std::max(share + (1 - held) * (1 - share), 1e-9);
    slot = painted;
    texel.river_share = to_byte(takes_second ? own : 1 - own);
    if (texel.greater_water() == painted) {
        texel.paint |= Texel::has_painted_water;
    }
}

} // namespace

double Field::apply_paint(glm::dvec2 place, Claim& water, Texel& texel) const {
    double to_dry_m = HUGE_VAL;
    double foam = 0;
    double waves = 1;
    for (const Coat* coat : finishing_.coats) {
        const std::optional<Coat::Cover> cover = coat->cover_at(place);
        if (!cover) {
            continue;
        }
        const Paint& paint = coat->paint;
        if (paint.dry) {
            to_dry_m = std::min(
                to_dry_m, fading_distance(cover->outside_m, std::max(Coat::dry_reach_m, 4 * ground_.cell_m)));
        }
        if (paint.flow_mps || paint.speed_mps) {
            water.flow_mps = glm::mix(water.flow_mps, cover->flow_mps, cover->share);
            water.standing_m *= 1 - cover->share;
        }
        if (paint.foam) {
            foam = glm::mix(foam, *paint.foam > 0 ? *paint.foam : -1, cover->share);
            water.white_water =
                glm::mix(water.white_water, std::min(water.white_water, *paint.foam), cover->share);
            water.lace = glm::mix(water.lace, std::min(water.lace, *paint.foam), cover->share);
        }
        waves = glm::mix(waves, paint.waves.value_or(waves), cover->share);
        if (coat->water && cover->share > 0) {
            paint_water(*coat->water, cover->share, texel);
        }
    }
    if (!finishing_.coats.empty()) {
        texel.paint_foam(static_cast<int>(std::lround(foam * Texel::foam_steps)));
        texel.wave_gain = static_cast<std::int8_t>(std::lround((waves - 1) * Texel::wave_gain_steps));
    }
    return to_dry_m;
}

} // namespace tarn
