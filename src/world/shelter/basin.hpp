// A body of still water on a lattice, as waves meet it.
#pragma once

#include "world/state.hpp"

namespace tarn {

using NodeValues = std::vector<float>;

class Basin {
public:
    /// From the overviews, at the baked level.
    Basin(const std::shared_ptr<const Resident>& resident, std::uint16_t body, const Lattice& points);

    Lattice lattice;
    float spacing_m;
    NodeValues depth_m;
    std::vector<std::uint8_t> open; // 1 where waves pass. A wall closes the nodes beside it, however thin.

    /// Gives the closed nodes near open water the values of their side of the shore, and `per_m` more for
    /// each metre inland.
    void spread_ashore(std::span<float> values, float per_m = 0) const;

private:
    /// A closed node, and how much each of the eight around it counts.
    struct Link {
        int node = 0;
        float inland_m = 0; // from their mean
        std::array<float, 8> weights{};
    };

    void reopen_rocks(const NodeValues& shore_m);
    void link_shores(NodeValues shore_m);
    [[nodiscard]] bool holds(glm::ivec2 at) const;

    std::vector<Link> links_; // from the water inland
};

} // namespace tarn
