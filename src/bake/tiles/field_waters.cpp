// Which two waters a place has, and how much of each.
#include "bake/tiles/field.hpp"

#include "bake/flow/currents.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {

/// A texel holds two waters: a river's, fading into that of the lake, sea or river that receives it.
void Field::mix_waters(glm::dvec2 place, const Chosen& chosen, Texel& texel) {
    const auto [still, river, owner] = chosen;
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
    if (finishing_.currents != nullptr && still != nullptr && host == still && !still->vessel_depth_m) {
        const auto plume = finishing_.currents->plume_at(still->shape, place);
        if (plume && (plume->share > share || texel.river_water == texel.water)) {
            // It stays out of a river of the still water's own kind, such as the outflow.
            const bool displaces = guest != nullptr && texel.river_water == texel.water;
            texel.river_water = plume->water;
            texel.river_share = to_byte(plume->share * (displaces ? 1 - share : 1));
        }
    }
    const bool in_plume =
        texel.water != texel.river_water && texel.river_share > 0 && texel.river_share < UINT8_MAX;
    if (finishing_.currents != nullptr && !in_plume && owner->shore_m > -edge_cells * ground_.cell_m) {
        blend_neighbours(place, *owner, texel);
    }
}

/// The other waters that are near at its level, but for those that a river's plume already fades into.
std::vector<std::uint16_t> Field::neighbours_of(const Claim& owner) const {
    const auto runs_into = [](const Claim& river, const Claim& other) {
        return river.body->kind == BodyKind::river &&
               (other.body->kind == BodyKind::lake || other.body->kind == BodyKind::ocean ||
                river.joins == other.number);
    };
    std::vector<std::uint16_t> waters;
    const auto add = [&](const Body& body) {
        if (body.water != owner.body->water && std::ranges::count(waters, body.water) == 0) {
            waters.push_back(body.water);
        }
    };
    for (const Claim& claim : claims_) {
        if (std::abs(claim.level_m - owner.level_m) < same_level_m && !runs_into(claim, owner) &&
            !runs_into(owner, claim)) {
            add(shapes_[claim.shape]->body);
            for (const std::size_t part : shapes_[claim.shape]->other_parts) {
                add(shapes_[part]->body);
            }
        }
    }
    return waters;
}

const Field::Shown& Field::shown_at(glm::ivec2 point, double spacing_m) {
    const auto [found, is_new] = lattice_.try_emplace(std::bit_cast<std::uint64_t>(point));
    if (is_new) {
        Field draft(ground_, shapes_, nearby_, nullptr);
        draft.gather_claims(ground_.bounds().low + (glm::dvec2(point) + 0.5) * spacing_m);
        if (const Claim* owner = draft.choose().owner; owner != nullptr && owner->shore_m > 0) {
            found->second = {owner->body->water, owner->level_m};
        }
    }
    return found->second;
}

/// Each water counts as much as it shows around the place. That needs no line between them.
void Field::blend_neighbours(glm::dvec2 place, const Claim& owner, Texel& texel) {
    constexpr int steps = 3; // of the lattice, in the blend's reach
    const std::vector<std::uint16_t> others = neighbours_of(owner);
    if (others.empty()) {
        return;
    }
    const double spacing_m = ground_.sample_reach_m() / 3 / steps;
    const glm::dvec2 at = (place - ground_.bounds().low) / spacing_m - 0.5;
    double own = 0;
    std::vector<double> weights(others.size());
    for (int index = 0; index < 4 * steps * steps; ++index) {
        const glm::ivec2 point =
            glm::ivec2(glm::floor(at)) + glm::ivec2(index % (2 * steps), index / (2 * steps)) + 1 - steps;
        const glm::dvec2 away = (glm::dvec2(point) - at) / double{steps};
        const double nearness = 1 - glm::dot(away, away);
        if (nearness <= 0) {
            continue;
        }
        const Shown& shown = shown_at(point, spacing_m);
        const double weight =
            std::abs(shown.level_m - owner.level_m) < same_level_m ? nearness * nearness : 0;
        if (const auto other = std::ranges::find(others, shown.water); other != others.end()) {
            weights[other - others.begin()] += weight;
        } else if (shown.water == owner.body->water) {
            own += weight;
        }
    }
    const auto most = std::ranges::max_element(weights);
    if (*most > 0) {
        const std::uint16_t other = others[most - weights.begin()];
        std::tie(texel.water, texel.river_water) = std::minmax(owner.body->water, other);
        texel.river_share = to_byte((other == texel.river_water ? *most : own) / (own + *most));
    }
}

void match_shares(Tile& tile) {
    const auto pair_of = [](const Texel& texel) { return std::pair(texel.water, texel.river_water); };
    const auto for_each_pair = [&](const auto& visit) { // of a texel that names two waters, and one beside it
        for (int index = 0; index < tile_side * tile_side; ++index) {
            Texel& mixed = tile.texels[index];
            for (int around = 0; around < 9 && mixed.water != mixed.river_water; ++around) {
                const glm::ivec2 at =
                    glm::clamp(glm::ivec2(index % tile_side + around % 3, index / tile_side + around / 3) - 1,
                               0, tile_cells);
                visit(mixed, tile.at(at.x, at.y));
            }
        }
    };
    std::vector<bool> blends(tile.texels.size());
    for_each_pair([&](const Texel& mixed, const Texel& beside) {
        if (mixed.river_share % UINT8_MAX != 0 ||
            (pair_of(beside) == pair_of(mixed) && beside.river_share != mixed.river_share)) {
            blends[&mixed - tile.texels.data()] = true;
        }
    });
    for (std::size_t index = 0; Texel & texel : tile.texels) {
        if (!blends[index++]) {
            texel.water = texel.river_water = texel.greater_water();
        }
    }
    for_each_pair([](const Texel& mixed, Texel& beside) {
        if (beside.water == beside.river_water &&
            (beside.water == mixed.water || beside.water == mixed.river_water)) {
            beside.river_share = beside.water == mixed.water ? 0 : UINT8_MAX;
        }
    });
}

} // namespace tarn
