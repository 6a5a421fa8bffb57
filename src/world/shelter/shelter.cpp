#include "world/shelter/shelter.hpp"

#include <map>

namespace tarn {
namespace {

/// Either may be null, for a lake under the baked wind.
std::shared_ptr<const ShelterGrid> blend_grids(const ShelterGrid* from, const ShelterGrid* to, float share) {
    constexpr glm::vec4 as_baked(1, 0, 0, 0);
    const glm::vec4 shares(glm::vec3(share), share < 0.5F ? 0 : 1);
    auto grid = std::make_shared<ShelterGrid>(*(from != nullptr ? from : to));
    for (std::size_t at = 0; at < grid->nodes.size(); ++at) {
        grid->nodes[at] = glm::mix(from != nullptr ? from->nodes[at] : as_baked,
                                   to != nullptr ? to->nodes[at] : as_baked, shares);
    }
    return grid;
}

} // namespace

std::shared_ptr<const Shelter> blend(const std::shared_ptr<const Shelter>& from,
                                     const std::shared_ptr<const Shelter>& to, float share) {
    if (from == to || share <= 0 || share >= 1) {
        return share <= 0 ? from : to;
    }
    auto blended = std::make_shared<Shelter>(*to);
    std::map<std::pair<const ShelterGrid*, const ShelterGrid*>, std::shared_ptr<const ShelterGrid>> made;
    for (std::size_t body = 0; body < blended->grids.size(); ++body) {
        if (const std::pair ends(from->grid_of(body), to->grid_of(body)); ends.first != ends.second) {
            std::shared_ptr<const ShelterGrid>& grid = made[ends];
            blended->grids[body] = grid = grid ? grid : blend_grids(ends.first, ends.second, share);
        }
    }
    return blended;
}

} // namespace tarn
