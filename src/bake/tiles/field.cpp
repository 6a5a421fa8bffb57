#include "bake/tiles/field.hpp"

#include "bake/dressing/dresser.hpp"
#include "core/noise.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

/// To a binary fraction, which leaves a float's low bytes empty for the compressor.
float rounded(double value, double steps_per_unit) {
    return static_cast<float>(std::floor(value * steps_per_unit + 0.5) / steps_per_unit);
}

std::uint8_t to_byte(double share) {
    return static_cast<std::uint8_t>(std::floor(255 * share + 0.5));
}

constexpr double edge_cells = 1.5; // a texel this near the shore may share a cell with it

/// The lowest the ground may be: a bank that holds the water in, falling away behind its crest.
double floor_of(const ShapeSample& water, double cell_m) {
    const double inland_m = -water.shore_m;
    if (inland_m <= 0 && water.width_m == 0) { // past a shelf, a lake may be as deep as it finds the ground
        return water.level_m +
               std::min(lake_edge_slope * inland_m, inland_m + (1 - lake_edge_slope) * edge_cells * cell_m);
    }
    if (inland_m <= 0 || *water.carved_depth_m > 0) { // a river's bed sets its speed
        return water.level_m - *water.carved_depth_m;
    }
    return water.level_m + bank_cut_m(inland_m, 0) - 0.3 * std::max(inland_m - 2 - 2 * cell_m, 0.0);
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

/// The finest that stays put. By Shields's criterion, with Manning's n at 0.03, a current of v m/s in water
/// h m deep just moves grains of 12 v² / h^(1/3) mm.
BedMaterial bed_material(const BakeGround& ground, glm::dvec2 place, const Site& site) {
    const Texel& texel = site.texel;
    const auto is_inland = [&](double patch) { return texel.shore_m < -(1.2 + patch + 7 * site.gorge); };
    if (is_inland(1)) {
        return BedMaterial::none;
    }
    const double patch = 0.7 * value_noise(9, place / 11.0) + 0.3 * value_noise(10, place / 3.0);
    if (is_inland(patch)) {
        return BedMaterial::none;
    }
    if (site.slope(ground, place) + 0.15 * patch > 0.7 || site.gorge + 0.15 * patch > 0.45) {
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

ShapeIndex::ShapeIndex(const BakeGround& ground, const Shapes& shapes) {
    std::vector<Segment> boxes;
    for (std::uint32_t number = 0; number < shapes.size(); ++number) {
        if (shapes[number]->body.kind == BodyKind::ocean) {
            boxes.push_back({glm::dvec2(-1e9), glm::dvec2(1e9), number});
        } else if (const Box open = shapes[number]->open_water().grown(ground.sample_reach_m());
                   open.low.x <= open.high.x) {
            boxes.push_back({open.low, open.high, number});
        } else {
            shapes[number]->detailed_parts([&](const Box& box) {
                // Parts that follow each other mostly overlap, and one box does for several.
                Box both = box;
                if (!boxes.empty() && boxes.back().number == number) {
                    both.add(Box{boxes.back().from, boxes.back().to});
                    if (glm::all(glm::lessThan(both.high - both.low, 2.0 * (box.high - box.low)))) {
                        boxes.back() = {both.low, both.high, number};
                        return;
                    }
                }
                boxes.push_back({box.low, box.high, number});
            });
        }
    }
    boxes_ = Segments(std::move(boxes));
}

void Field::fill_tile(Tile& tile, glm::ivec2 first) {
    for (int row = 0; row < tile_side; ++row) {
        for (int column = 0; column < tile_side; ++column) {
            tile.at(column, row) = site_at(ground_.place_of(first + glm::ivec2(column, row))).texel;
        }
    }
}

void Field::gather_claims(glm::dvec2 place) {
    // Lakes and rivers end at the terrain's edge.
    const Box bounds = ground_.bounds();
    const glm::dvec2 to_edges = glm::min(place - bounds.low, bounds.high - place);
    const double to_edge_m = std::min(to_edges.x, to_edges.y);
    claims_.clear();
    for (const std::uint32_t number : nearby_) {
        const Shape& shape = *shapes_[number];
        if (auto sample = dresser_ != nullptr ? shape.sample(place) : shape.draft(place)) {
            if (shape.body.kind != BodyKind::ocean && to_edge_m < 0) {
                sample->shore_m = std::min(sample->shore_m, to_edge_m);
                sample->carved_depth_m.reset();
            }
            const std::uint16_t part = sample->part.value_or(number);
            claims_.push_back({*sample, part, &shapes_[part]->body});
        }
    }
}

/// Where a lake opens to the sea, its outline is no shore, and the sea's waves die down to the lake's.
void Field::join_at_sea_level() {
    const auto sea =
        std::ranges::find(claims_, BodyKind::ocean, [](const Claim& claim) { return claim.body->kind; });
    if (sea == claims_.end() || sea->shore_m <= 0) {
        return;
    }
    for (Claim& claim : claims_) {
        if (&claim == &*sea || claim.body->kind == BodyKind::river ||
            std::abs(claim.level_m - sea->level_m) >= same_level_m) {
            continue;
        }
        // A wave's height goes as the root of its fetch.
        const double open = glm::smoothstep(0.0, ground_.sample_reach_m(), -claim.shore_m);
        const double root = glm::mix(std::sqrt(claim.fetch_m), std::sqrt(sea->fetch_m), open);
        sea->fetch_m = std::min(sea->fetch_m, root * root);
        claim.open_shore_m = sea->shore_m;
    }
}

const Field::Claim* Field::nearest_of(bool rivers) const {
    const Claim* nearest = nullptr;
    const auto rank = [](const Claim& claim) {
        // Where two still bodies overlap, the higher is the one that shows.
        const bool covers = claim.shore_m > 0 && claim.body->kind != BodyKind::river;
        // At one level with the sea, a lake or a surface keeps its own water.
        const double yielded_m = claim.body->kind == BodyKind::ocean ? same_level_m : 0;
        return std::tuple(covers, covers ? claim.level_m - yielded_m : 0, claim.shore_m);
    };
    for (const Claim& claim : claims_) {
        if ((claim.body->kind == BodyKind::river) == rivers &&
            (nearest == nullptr || rank(claim) > rank(*nearest))) {
            nearest = &claim;
        }
    }
    return nearest;
}

/// Where rivers overlap, each counts for more the further inside it the place lies.
Field::Claim Field::merge_rivers(const Claim& nearest) const {
    Claim merged = nearest;
    double total = 0;
    glm::dvec4 shift{}; // of flow x and z, level and white water
    for (const Claim& claim : claims_) {
        if (claim.body->kind != BodyKind::river) {
            continue;
        }
        const double inside_m = std::max(claim.shore_m, 0.0);
        const double weight = inside_m * inside_m;
        total += weight;
        shift += weight * glm::dvec4(claim.flow_mps - nearest.flow_mps, claim.level_m - nearest.level_m,
                                     claim.white_water - nearest.white_water);
    }
    if (total > 0) {
        merged.flow_mps += glm::dvec2(shift) / total;
        merged.level_m += shift.z / total;
        merged.white_water += shift.w / total;
    }
    return merged;
}

/// A texel holds two waters: a river's, fading into that of the lake, sea or river that receives it.
void Field::mix_waters(const Claim* still, const Claim* river, Texel& texel) const {
    const Claim* host = still;
    const Claim* guest = river;
    double share = river == nullptr ? 0 : 1;
    const bool in_river =
        river != nullptr && (still == nullptr || (still->shore_m <= 0 && river->shore_m > still->shore_m));
    if (still != nullptr && river != nullptr) {
        share = still->vessel_depth_m ? (in_river ? 1 : 0) : river->plume;
    }
    for (const Claim& claim : claims_) {
        if (!in_river || !claim.joins || claim.plume == 0) {
            continue;
        }
        const auto receiver = std::ranges::find(claims_, *claim.joins, &Claim::number);
        if (receiver != claims_.end() && receiver->body->water != claim.body->water &&
            (&claim == river || &*receiver == river)) {
            host = &*receiver;
            guest = &claim;
            share = claim.plume;
        }
    }
    texel.water = (host != nullptr ? host : guest)->body->water;
    texel.river_water = (guest != nullptr ? guest : host)->body->water;
    texel.river_share = to_byte(share);
}

Site Field::site_at(glm::dvec2 place) {
    gather_claims(place);
    if (claims_.empty()) {
        const float height_m = rounded(ground_.height_at(place), 256);
        return {{.level_m = height_m, .bed_m = height_m}};
    }
    join_at_sea_level();
    const Claim* still = nearest_of(false);
    const Claim* river = nearest_of(true);
    const bool still_owns =
        still != nullptr && (river == nullptr || still->shore_m > 0 || still->shore_m >= river->shore_m);
    const bool flows = river != nullptr && !(still_owns && still->vessel_depth_m);
    Claim water = flows ? merge_rivers(*river) : *still;
    if (still != nullptr && flows) {
        const double calm = 1 - river->plume;
        water.fetch_m = glm::mix(river->fetch_m, still->fetch_m, calm * calm * calm);
        water.shore_m = std::max(still->shore_m, river->shore_m);
        if (still_owns) {
            water.level_m = still->level_m;
            water.mean_speed_mps *= river->plume;
            water.gorge *= glm::smoothstep(-8.0, 0.0, river->shore_m);
        }
    }
    if (still_owns && still->shore_m > 0) {
        water.shore_m = std::max(water.shore_m, still->open_shore_m);
    }
    const Claim& owner = still_owns ? *still : *river;
    const double step_m = ground_.cell_m;
    Site site{.kind = owner.body->kind,
              .speed_mps = water.mean_speed_mps,
              .width_m = water.width_m,
              .heading = water.heading,
              .gorge = water.gorge,
              .on_carved_bed = owner.shore_m > 0 && owner.carved_depth_m};
    const double bank_m = water.shore_m;
    if (dresser_ != nullptr && bank_m > -2 * step_m) {
        meet_obstacles(place, water);
    }
    Texel& texel = site.texel;
    texel = {.level_m = rounded(water.level_m, 1024),
             .shore_m = rounded(bank_m, 512),
             .fetch_m = std::max(rounded(water.fetch_m, 4), 0.25F),
             .flow_x_mps = rounded(water.flow_mps.x, 1024),
             .flow_z_mps = rounded(water.flow_mps.y, 1024),
             .body = owner.number,
             .white_water = to_byte(std::clamp(water.white_water, 0.0, 1.0))};
    mix_waters(still, river, texel);
    shape_ground(place, owner, texel);
    if (dresser_ != nullptr && !owner.vessel_depth_m && bank_m > -10) {
        texel.bed = bed_material(ground_, place, site);
    }
    if (bank_m < 0 && bank_m > -edge_cells * step_m && water.shore_m == bank_m && owner.carved_depth_m) {
        // Between texels, a bed that is steeper than its bank surfaces a little inland. The shore goes with
        // it, or it would cut the water off above the ground.
        const double rise_m = std::max<double>(texel.bed_m - texel.level_m, 0.0);
        water.shore_m = std::max(bank_m, -std::max(rise_m / owner.edge_slope, 0.01));
    }
    texel.shore_m = rounded(water.shore_m, 512);
    return site;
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
        return claim.carved_depth_m ? ground_.bank_strength(-claim.shore_m) : 0;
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
            height_m -= strength(claim) * cut_of(claim, place, terrain_m, height_m);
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

} // namespace tarn
