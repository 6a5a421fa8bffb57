// What land and shallows do to the waves of one weather, as a coarse grid for each body.
#pragma once

#include "world/tile.hpp"

#include <memory>
#include <span>

namespace tarn {

inline constexpr float widest_beach_m = 120; // as ShelterGrid::beach_m, for water without a grid of delays
inline constexpr float tidal_rise_m = 0.6F;  // a river this far above the sea has none of its waves

/// The members of a node. The sea's fetch is in metres. A lake's is a factor, and the rest are 0.
enum NodeMember : std::uint8_t { node_fetch, node_swell, node_crossing, node_delay };

/// Points on a square lattice, by rows.
struct Lattice {
    glm::ivec2 first{}; // in cells from the terrain's corner
    int step = 1;       // cells
    glm::ivec2 size{2};

    [[nodiscard]] std::size_t count() const { return static_cast<std::size_t>(size.x) * size.y; }
};

struct ShelterGrid {
    Lattice lattice{};
    float beach_m = widest_beach_m; // nearer the shore than this, its delays are too coarse to do alone
    std::vector<glm::vec4> nodes{};

    struct Sample {
        glm::vec4 here, by_x, by_z; // a cell
    };

    /// The edge's values go on outside.
    [[nodiscard]] Sample sample(glm::dvec2 cells) const {
        const double per_cell = 1.0 / lattice.step;
        const glm::dvec2 wanted = (cells - glm::dvec2(lattice.first)) * per_cell;
        const glm::dvec2 at = glm::clamp(wanted, glm::dvec2(0), glm::dvec2(lattice.size - 1));
        const glm::ivec2 corner = glm::min(glm::ivec2(at), lattice.size - 2);
        const glm::vec2 share = at - glm::dvec2(corner);
        const glm::vec2 inside = glm::vec2(glm::equal(at, wanted)) * static_cast<float>(per_cell);
        const glm::vec4* north = &nodes[corner.y * lattice.size.x + corner.x];
        const glm::vec4* south = north + lattice.size.x;
        const glm::vec4 along_north = north[1] - north[0];
        const glm::vec4 along_south = south[1] - south[0];
        const glm::vec4 upper = north[0] + share.x * along_north;
        const glm::vec4 down = south[0] + share.x * along_south - upper;
        return {upper + share.y * down, inside.x * (along_north + share.y * (along_south - along_north)),
                inside.y * down};
    }
};

struct Shelter {
    /// By body. What is open to the sea has the sea's, and a lake has none under the baked wind.
    std::vector<std::shared_ptr<const ShelterGrid>> grids{};
    double longest_fetch_m = 1;

    [[nodiscard]] const ShelterGrid* grid_of(std::size_t body) const {
        return body < grids.size() ? grids[body].get() : nullptr;
    }
};

/// Part of the way from one to another. The delays change over halfway, when a new surf has no height.
std::shared_ptr<const Shelter> blend(const std::shared_ptr<const Shelter>& from,
                                     const std::shared_ptr<const Shelter>& to, float share);

} // namespace tarn
