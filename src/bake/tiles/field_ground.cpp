// What the water at a place does to the ground: its height, and what it is made of.
#include "bake/tiles/field.hpp"
#include "core/noise.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

/// The highest that the ground may be, at a wall.
double wall_top_m(const ShapeSample& water, double cell_m) {
    constexpr double sheer = 20;
    const double up = std::max(water.wall->foot_m - water.shore_m, 0.0) / cell_m;
    return water.level_m - water.wall->depth_m + (water.wall->depth_m + bank_height_m) * up +
           sheer * cell_m * std::max(up - 1, 0.0);
}

/// The lowest the ground may be: a bank that holds the water in, falling away behind its crest.
double floor_of(const ShapeSample& water, double cell_m) {
    const double inland_m = -water.shore_m;
    if (water.wall && water.width_m == 0) { // a quay stands on the ground as it is
        return -HUGE_VAL;
    }
    if (inland_m <= 0 && water.width_m == 0) { // past a shelf, a lake may be as deep as it finds the ground
        return water.level_m +
               std::min(lake_edge_slope * inland_m, inland_m + (1 - lake_edge_slope) * edge_cells * cell_m);
    }
    if (inland_m <= 0 || *water.carved_depth_m > 0) { // a river's bed sets its speed
        return water.level_m - *water.carved_depth_m;
    }
    const double bank_m = water.level_m + made_bank_m(inland_m, cell_m, water.tide_m);
    return water.wall ? std::min(bank_m, wall_top_m(water, cell_m)) : bank_m;
}

/// How much to take off ground that is now `height_m` high, and was `ground_m`: down to the bed, and then to
/// a bank that is steeper the deeper it has to go.
double cut_of(const ShapeSample& water, glm::dvec2 place, double ground_m, double height_m) {
    const double inland_m = -water.shore_m;
    if (inland_m <= 0 || *water.carved_depth_m > 0) {
        return std::max(height_m - (water.level_m - *water.carved_depth_m), 0.0);
    }
    constexpr double least_steepness = 0.09; // under any that the noise gives
    if (height_m <= water.level_m + bank_cut_m(inland_m, least_steepness)) {
        return 0;
    }
    const double steepness = 1 + 0.6 * value_noise(1, place / 17.0) + 0.3 * value_noise(2, place / 5.0);
    const double wall_m = water.width_m > 0 ? std::max(ground_m - water.level_m - 1, 0.0) : 0;
    const double foot = inland_m / (inland_m + 1.5);
    const double ceiling_m =
        water.level_m + bank_cut_m(inland_m, steepness) +
        (0.5 + 0.5 * steepness) * wall_m * inland_m * foot * (0.035 + 0.17 * water.gorge);
    return std::max(height_m - ceiling_m, 0.0);
}

} // namespace

double Site::slope(const BakeGround& ground, glm::dvec2 place) const {
    if (on_carved_bed) {
        return 0;
    }
    const double height_m = ground.height_at(place);
    const glm::dvec2 rise(ground.height_at(place + glm::dvec2(ground.cell_m, 0)) - height_m,
                          ground.height_at(place + glm::dvec2(0, ground.cell_m)) - height_m);
    return glm::length(rise) / ground.cell_m;
}

void Field::shape_ground(glm::dvec2 place, const Claim& owner, Texel& texel) const {
    const double terrain_m = ground_.height_at(place);
    double height_m = terrain_m;
    double weight = 0;
    const auto sea =
        std::ranges::find(claims_, BodyKind::ocean, [](const Claim& claim) { return claim.body->kind; });
    const bool at_sea = sea != claims_.end() && sea->shore_m > 0;
    if (sea != claims_.end() && sea->made_ground_m) {
        height_m = *sea->made_ground_m;
        weight = 1;
    }
    const auto strength = [&](const Claim& claim) {
        return claim.carved_depth_m ? ground_.bank_strength(-claim.shore_m, claim.bank_m) : 0;
    };
    const auto raise = [&](const Claim& claim) {
        // No dykes along a river's way through a lake or out to sea.
        const bool drowned = &claim != &owner && owner.shore_m > 0;
        if (claim.carved_depth_m && !drowned && (!at_sea || claim.level_m > sea->level_m + bank_height_m)) {
            height_m += strength(claim) * std::max(floor_of(claim, ground_.cell_m) - height_m, 0.0);
        }
    };
    // Banks go up first and beds are cut through them, which opens a river's mouth.
    std::ranges::for_each(claims_, raise);
    for (const Claim& claim : claims_) {
        if (claim.carved_depth_m && (claim.shore_m > 0 || owner.shore_m <= 0)) {
            height_m -=
                strength(claim) * (claim.wall ? std::max(height_m - wall_top_m(claim, ground_.cell_m), 0.0)
                                              : cut_of(claim, place, terrain_m, height_m));
        }
        weight = std::max(weight, strength(claim));
    }
    if (owner.shore_m <= 0) { // a lower neighbour's cut must not breach this bank
        raise(owner);
    }
    if (owner.vessel_depth_m && owner.shore_m > -2 * ground_.cell_m &&
        owner.level_m - *owner.vessel_depth_m > height_m) {
        height_m = owner.level_m - *owner.vessel_depth_m;
        weight = 0; // the terrain is drawn as it is, below the vessel
    }
    texel.bed_m = rounded(height_m, 1024);
    texel.ground_weight = to_byte(weight);
}

/// The finest that stays put. By Shields's criterion, with Manning's n at 0.03, a current of v m/s in water
/// h m deep just moves grains of 12 v² / h^(1/3) mm.
BedMaterial Field::bed_material(glm::dvec2 place, const Site& site) const {
    const Texel& texel = site.texel;
    const auto is_inland = [&](double patch) { return texel.shore_m < -(1.2 + patch + 7 * site.gorge); };
    if (is_inland(1)) {
        return BedMaterial::none;
    }
    const double patch = 0.7 * value_noise(9, place / 11.0) + 0.3 * value_noise(10, place / 3.0);
    if (is_inland(patch)) {
        return BedMaterial::none;
    }
    if (site.slope(ground_, place) + 0.15 * patch > 0.7 || site.gorge + 0.15 * patch > 0.45) {
        return BedMaterial::rock;
    }
    const double depth_m = std::max(texel.level_m - texel.bed_m, 0.3F);
    // Floods sort a river's margins too, and waves stir the shallows of open water.
    const double current_mps =
        std::max<double>(glm::length(glm::vec2(texel.flow_x_mps, texel.flow_z_mps)), 0.55 * site.speed_mps);
    const double stir_m = 0.1 * std::sqrt(texel.fetch_m);
    const double waves_mps =
        site.kind == BodyKind::river
            ? 0
            : std::min(0.15 * stir_m, 0.35) / (1 + depth_m * depth_m / (4 * stir_m * stir_m));
    const double speed_mps = std::max(current_mps, waves_mps) * (1 + 0.25 * patch);
    const double grain_mm = 12 * speed_mps * speed_mps / std::cbrt(depth_m);
    return grain_mm > 100    ? BedMaterial::rock
           : grain_mm > 4    ? BedMaterial::gravel
           : grain_mm > 0.25 ? BedMaterial::sand
                             : BedMaterial::silt;
}

} // namespace tarn
