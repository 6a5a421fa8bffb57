// Which of a terrain's samples are sea, and which of those show its surface in place of its bed.
#pragma once

#include "core/math.hpp"

#include <tarn/bake.hpp>

namespace tarn {

struct SeaExtent {
    glm::ivec2 size{};
    std::vector<bool> flooded{};     // by rows
    std::vector<bool> without_bed{}; // likewise; empty where the terrain has the whole bed
    std::vector<BakeNote> notes{};   // on each separate hollow, if there is a choice
    Interval tide_m{};
    double runup_m = 0;        // above the highest tide
    std::vector<bool> tidal{}; // land that those reach, and bed that a stated tide bares

    [[nodiscard]] bool on_grid(glm::ivec2 at) const {
        return at.x >= 0 && at.y >= 0 && at.x < size.x && at.y < size.y;
    }
    [[nodiscard]] std::size_t index_of(glm::ivec2 at) const {
        return static_cast<std::size_t>(at.y) * size.x + at.x;
    }

    /// All that is off the terrain is.
    [[nodiscard]] bool is_flooded(glm::ivec2 at) const { return !on_grid(at) || flooded[index_of(at)]; }

    /// The edge is repeated outside the grid.
    [[nodiscard]] bool lacks_bed(glm::ivec2 at) const {
        return !without_bed.empty() && without_bed[index_of(glm::clamp(at, glm::ivec2(0), size - 1))];
    }
};

/// Fails on a place in `ocean.at` that no sea could reach.
Result<SeaExtent> find_sea_extent(const Terrain& terrain, const Ocean& ocean);

} // namespace tarn
