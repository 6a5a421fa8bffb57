#include "bake/field.hpp"

#include "core/noise.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

constexpr double bank_height_m = 0.3; // the least that a bank rises above its water

/// To a binary fraction, which leaves a float's low bytes empty for the compressor.
float rounded(double value, double steps_per_unit) {
    return static_cast<float>(std::round(value * steps_per_unit) / steps_per_unit);
}

std::uint8_t to_byte(double share) {
    return static_cast<std::uint8_t>(std::lround(255 * share));
}

/// The lowest the ground may be: a bank that holds the water in, falling away behind its crest.
double floor_of(const ShapeSample& water, double cell_m) {
    const double inland_m = -water.shore_m;
    if (inland_m <= 0) {
        return water.level_m + inland_m;
    }
    return water.level_m + bank_height_m * inland_m / (inland_m + 1) -
           0.3 * std::max(inland_m - 2 - 2 * cell_m, 0.0);
}

/// The highest the ground may be: the bed, and then a cut that steepens away from the water.
double ceiling_of(const ShapeSample& water, glm::dvec2 place) {
    const double inland_m = -water.shore_m;
    if (inland_m <= 0) {
        return water.level_m - *water.carved_depth_m;
    }
    const double steepness = 1 + 0.6 * value_noise(1, place / 17.0) + 0.3 * value_noise(2, place / 5.0);
    return water.level_m + bank_height_m * inland_m / (inland_m + 1) +
           steepness * inland_m * (0.08 + 0.03 * inland_m);
}

} // namespace

void Field::fill(Tile& tile, glm::ivec2 first, int step) {
    for (int row = 0; row < tile_side; ++row) {
        for (int column = 0; column < tile_side; ++column) {
            const glm::dvec2 cells(first + glm::ivec2(column, row) * step);
            tile.at(column, row) = texel_at(to_glm(ground_.terrain.origin_m) + cells * ground_.cell_m);
        }
    }
}

const Field::Claim* Field::nearest_of(bool rivers) const {
    const Claim* nearest = nullptr;
    const auto rank = [](const Claim& claim) {
        // Where two still bodies overlap, the higher is the one that shows.
        const bool covers = claim.shore_m > 0 && claim.body->kind != BodyKind::river;
        return std::tuple(covers, covers ? claim.level_m : 0, claim.shore_m);
    };
    for (const Claim& claim : claims_) {
        if ((claim.body->kind == BodyKind::river) == rivers &&
            (nearest == nullptr || rank(claim) > rank(*nearest))) {
            nearest = &claim;
        }
    }
    return nearest;
}

Texel Field::texel_at(glm::dvec2 place) {
    // Lakes and rivers end at the terrain's edge.
    const Box bounds = ground_.bounds();
    const glm::dvec2 to_edges = glm::min(place - bounds.low, bounds.high - place);
    const double to_edge_m = std::min(to_edges.x, to_edges.y);
    claims_.clear();
    for (const std::uint16_t number : nearby_) {
        if (auto sample = shapes_[number]->sample(place)) {
            const Body& body = shapes_[number]->body;
            if (body.kind != BodyKind::ocean && to_edge_m < 0) {
                sample->shore_m = std::min(sample->shore_m, to_edge_m);
                sample->carved_depth_m.reset();
            }
            claims_.push_back({*sample, number, &body});
        }
    }
    if (claims_.empty()) {
        const float height_m = rounded(ground_.height_at(place), 256);
        return {.level_m = height_m, .bed_m = height_m};
    }

    const Claim* still = nearest_of(false);
    const Claim* river = nearest_of(true);
    const bool still_owns =
        still != nullptr && (river == nullptr || still->shore_m > 0 || still->shore_m >= river->shore_m);
    const Claim& owner = still_owns ? *still : *river;
    // A river's colour and current fade into a lake or sea over about its own width.
    const double river_share =
        still == nullptr   ? 1
        : river == nullptr ? 0
                           : glm::smoothstep(-1.5, 0.5, (river->shore_m - still->shore_m) / river->width_m);
    still = still != nullptr ? still : river;
    river = river != nullptr ? river : still;
    const double calm = 1 - river_share;
    const glm::dvec2 flow = river->flow_mps * (still_owns ? river_share : 1);
    Texel texel{.level_m = rounded(owner.level_m, 1024),
                .shore_m = rounded(std::max(still->shore_m, river->shore_m), 512),
                .fetch_m =
                    std::max(rounded(glm::mix(river->fetch_m, still->fetch_m, calm * calm * calm), 4), 0.25F),
                .flow_x_mps = rounded(flow.x, 1024),
                .flow_z_mps = rounded(flow.y, 1024),
                .body = owner.number,
                .water = still->body->water,
                .river_water = river->body->water,
                .river_share = to_byte(river_share)};
    shape_ground(place, owner, texel);
    return texel;
}

void Field::shape_ground(glm::dvec2 place, const Claim& owner, Texel& texel) const {
    double height_m = ground_.height_at(place);
    double weight = 0;
    const auto sea =
        std::ranges::find(claims_, BodyKind::ocean, [](const Claim& claim) { return claim.body->kind; });
    const bool at_sea = sea != claims_.end() && sea->shore_m > 0;
    if (const double offshore_m = std::sqrt(ground_.bounds().distance_squared(place));
        at_sea && offshore_m > 0) {
        height_m = glm::mix(std::min(height_m, sea->level_m - 0.2 * offshore_m),
                            sea->level_m - open_sea_depth_m, glm::smoothstep(0.0, sea_margin_m, offshore_m));
        weight = 1;
    }
    const auto strength = [&](const Claim& claim) {
        return claim.carved_depth_m ? 1 - glm::smoothstep(0.35, 1.0, -claim.shore_m / ground_.bank_reach_m())
                                    : 0;
    };
    const auto raise = [&](const Claim& claim) {
        if (!at_sea ||
            claim.level_m > sea->level_m + bank_height_m) { // no dykes along a river's way out to sea
            height_m += strength(claim) * std::max(floor_of(claim, ground_.cell_m) - height_m, 0.0);
        }
    };
    // Banks go up first and beds are cut through them, which opens a river's mouth.
    std::ranges::for_each(claims_, raise);
    for (const Claim& claim : claims_) {
        if (claim.carved_depth_m) {
            height_m -= strength(claim) * std::max(height_m - ceiling_of(claim, place), 0.0);
            weight = std::max(weight, strength(claim));
        }
    }
    if (owner.shore_m <= 0) { // a lower neighbour's cut must not breach this bank
        raise(owner);
    }
    texel.bed_m = rounded(height_m, 1024);
    texel.ground_weight = to_byte(weight);
}

} // namespace tarn
