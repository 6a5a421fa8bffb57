#include "bake/tiles/field.hpp"

#include "bake/flow/currents.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {

void Field::fill_tile(Tile& tile, glm::ivec2 first) {
    for (int row = 0; row < tile_side; ++row) {
        for (int column = 0; column < tile_side; ++column) {
            tile.at(column, row) = site_at(ground_.place_of(first + glm::ivec2(column, row))).texel;
        }
    }
    match_shares(tile);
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
            claims_.push_back({*sample, part, &shapes_[part]->body, number});
        }
    }
    for (const std::uint32_t number : dresser_ != nullptr ? std::span(nearby_) : std::span<std::uint32_t>()) {
        if (const auto sample = claims_.empty() ? shapes_[number]->ashore(place) : std::nullopt) {
            const std::uint16_t part = sample->part.value_or(number);
            claims_.push_back({*sample, part, &shapes_[part]->body, number});
        }
    }
    // A river has no say in the water that it passes over.
    const auto is_wet = [](const Claim& claim) { return claim.shore_m > 0; };
    if (const auto wet = std::ranges::find_if(claims_, is_wet); wet != claims_.end()) {
        std::erase_if(claims_, [&, below_m = wet->level_m](const Claim& claim) {
            return claim.near_crossing && !is_wet(claim) && claim.level_m > below_m + same_level_m;
        });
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
    const Claim* stated = nullptr;
    double total = 0;
    glm::dvec4 shift{};  // of flow x and z, level and white water
    glm::dvec4 rapids{}; // standing wave, churn and lace
    for (const Claim& claim : claims_) {
        if (claim.body->kind != BodyKind::river) {
            continue;
        }
        const double inside_m = std::max(claim.shore_m, 0.0);
        const double weight = inside_m * inside_m;
        total += weight;
        shift += weight * glm::dvec4(claim.flow_mps - nearest.flow_mps, claim.level_m - nearest.level_m,
                                     claim.white_water - nearest.white_water);
        rapids += weight * glm::dvec4(claim.standing_m, claim.churn, claim.lace);
        if (claim.level_is_stated && claim.shore_m > 0 &&
            (stated == nullptr || claim.shore_m > stated->shore_m)) {
            stated = &claim;
        }
    }
    if (total > 0) {
        merged.flow_mps += glm::dvec2(shift) / total;
        merged.level_m = stated != nullptr ? stated->level_m : merged.level_m + shift.z / total;
        merged.white_water += shift.w / total;
        merged.standing_m = glm::dvec2(rapids) / total;
        merged.churn = rapids.z / total;
        merged.lace = rapids.w / total;
    }
    return merged;
}

Field::Chosen Field::choose() const {
    const Claim* still = nearest_of(false);
    const Claim* river = nearest_of(true);
    const bool still_owns =
        still != nullptr && (river == nullptr || still->shore_m > 0 || still->shore_m >= river->shore_m);
    return {still, river, still_owns ? still : river};
}

Field::Claim Field::merge(const Chosen& chosen) const {
    const auto [still, river, owner] = chosen;
    const bool flows = river != nullptr && !owner->vessel_depth_m;
    Claim water = flows ? merge_rivers(*river) : *still;
    if (still != nullptr && flows) {
        const double calm = 1 - river->plume;
        water.fetch_m = glm::mix(river->fetch_m, still->fetch_m, calm * calm * calm);
        water.shore_m = std::max(still->shore_m, river->shore_m);
        if (owner == still) {
            water.level_m = still->level_m;
            water.mean_speed_mps *= river->plume;
            water.gorge *= glm::smoothstep(-8.0, 0.0, river->shore_m);
        }
    }
    if (owner == still && still->shore_m > 0) {
        water.shore_m = std::max(water.shore_m, still->open_shore_m);
    }
    return water;
}

/// Still water's own current takes over from that of a river's channel.
void Field::add_current(glm::dvec2 place, const Chosen& chosen, double depth_m, Claim& water) const {
    const auto [still, river, owner] = chosen;
    if (still == nullptr || still->vessel_depth_m || depth_m <= 0) {
        return;
    }
    double share = owner == still ? 1 : 0;
    if (river != nullptr) {
        share = glm::mix(share, 1 - river->own_flow, glm::smoothstep(-ground_.cell_m, 0.0, river->shore_m));
        if (owner == still && still->shore_m > 0 &&
            river->carved_depth_m) { // the same water, in a deeper place
            water.flow_mps *= std::min(*river->carved_depth_m / depth_m, 1.0);
        }
    }
    if (share > 0) {
        water.flow_mps += share * finishing_.currents->flow_at(still->shape, place, depth_m);
    }
}

Site Field::site_at(glm::dvec2 place) {
    gather_claims(place);
    if (claims_.empty()) {
        const float height_m = rounded(ground_.height_at(place), 256);
        return {{.level_m = height_m, .bed_m = height_m}};
    }
    join_at_sea_level();
    const Chosen chosen = choose();
    const Claim& owner = *chosen.owner;
    Claim water = merge(chosen);
    const double bank_m = water.shore_m;
    Site site{.texel = {.level_m = rounded(water.level_m, 1024),
                        .shore_m = rounded(bank_m, 512),
                        .fetch_m = std::max(rounded(water.fetch_m, 4), 0.25F),
                        .body = owner.number},
              .kind = owner.body->kind,
              .speed_mps = water.mean_speed_mps,
              .width_m = water.width_m,
              .heading = water.heading,
              .gorge = water.gorge,
              .on_carved_bed = owner.shore_m > 0 && owner.carved_depth_m,
              .is_built = owner.wall || (owner.vessel_depth_m &&
                                         owner.level_m - *owner.vessel_depth_m > ground_.height_at(place)),
              .shape = owner.shape};
    Texel& texel = site.texel;
    shape_ground(place, owner, texel);
    mix_waters(place, chosen, texel);
    const double depth_m = texel.level_m - texel.bed_m;
    const double edge_m = edge_cells * ground_.cell_m;
    if (finishing_.currents != nullptr && bank_m > -edge_m) {
        add_current(place, chosen, depth_m, water);
    }
    const double to_dry_m = apply_paint(place, water, texel);
    if (dresser_ != nullptr && bank_m > -2 * ground_.cell_m) {
        meet_obstacles(place, water);
    }
    texel.flow_x_mps = rounded(water.flow_mps.x, 1024);
    texel.flow_z_mps = rounded(water.flow_mps.y, 1024);
    texel.white_water = to_byte(std::clamp(water.white_water, 0.0, 1.0));
    if (dresser_ != nullptr && bank_m > -10 && !(owner.vessel_depth_m && site.is_built)) {
        texel.bed = bed_material(place, site);
    }
    if (bank_m < 0 && bank_m > -edge_m && water.shore_m == bank_m && owner.carved_depth_m && !owner.wall) {
        // Between texels, a bed that is steeper than its bank surfaces a little inland. The shore goes with
        // it, or it would cut the water off above the ground.
        water.shore_m = std::max(bank_m, -std::max(std::max(-depth_m, 0.0) / owner.edge_slope, 0.01));
    }
    texel.shore_m = rounded(std::min(water.shore_m, to_dry_m), 512);
    store_rapids(place, water, texel);

    const bool has_no_bank =
        owner.bank_m < ground_.cell_m ||
        (!owner.carved_depth_m && site.kind != BodyKind::river && site.kind != BodyKind::ocean);
    const double to_open_edge_m = has_no_bank ? std::min(bank_m, to_dry_m) : to_dry_m;
    const bool is_barred = (bank_m <= 0 && owner.barred_m > 0 && depth_m > -owner.barred_m) ||
                           to_dry_m <= -2 * edge_m || (to_dry_m <= 0 && bank_m <= 0);
    if (is_barred || (to_open_edge_m <= 0 && to_open_edge_m > -2 * edge_m && depth_m > unseen_edge_m)) {
        texel.paint |= Texel::at_cut_edge;
    }
    return site;
}

} // namespace tarn
