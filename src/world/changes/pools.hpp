// Water outside the tiles: pools added at run time and baked layers, found through a bit-field quadtree.
#pragma once

#include "core/math.hpp"
#include "world/streaming/overview.hpp"

#include <memory>
#include <optional>
#include <span>

namespace tarn {

struct Pool {
    PoolId id = PoolId::none;     // none for a baked layer
    std::uint16_t body = no_body; // of a baked layer
    std::uint64_t revision = 0;   // differs between any two pools of a world, and after any change
    std::vector<std::array<glm::dvec2, 2>> edges{};  // of the shore
    std::vector<std::array<glm::dvec3, 3>> facets{}; // empty for flat water
    glm::dvec3 low{}, high{};                        // around the still surface
    float depth_m = 0;
    float fetch_m = 1;
    glm::vec2 flow_mps{};
    std::uint16_t water = 0;

    static Result<Pool> create(const PoolDesc& desc, std::size_t water_count);
    static Result<Pool> create(const PoolDesc& desc, const WorldInfo& baked) {
        return create(desc, baked.waters.size());
    }
    Result<void> move(glm::dvec3 by_m);

    struct Point {
        double level_m = 0;
        double shore_m = 0; // negative outside, where the level carries on from the nearest facet
        glm::vec2 slope{};
        glm::vec2 offshore{}; // the gradient of shore_m, inside
    };
    [[nodiscard]] Point at(glm::dvec2 place) const;
    [[nodiscard]] Texel texel(const Point& point) const;

    [[nodiscard]] bool in_box(glm::dvec2 place) const {
        return place.x >= low.x && place.x <= high.x && place.y >= low.z && place.y <= high.z;
    }
};

/// A quadtree with no pointers. Each node is four bits that say which of its quarters hold a pool, and nodes
/// lie level by level, so the nth set bit leads to node n (the k²-tree of Brisaboa, Ladra and Navarro).
class PoolTree {
public:
    using Pools = std::vector<std::shared_ptr<const Pool>>;

    explicit PoolTree(Pools pools);

    [[nodiscard]] const Pools& pools() const { return pools_; }

    /// Indices of the pools that may cover a place, ascending.
    [[nodiscard]] std::span<const std::uint16_t> candidates(glm::dvec2 place) const;

private:
    Pools pools_;
    glm::dvec2 corner_{};
    double leaf_m_ = 4;
    int depth_ = 1;
    std::vector<std::uint64_t> occupied_;
    std::vector<std::uint32_t> set_before_; // for each word of occupied_
    std::size_t node_count_ = 0;
    std::vector<std::uint32_t> leaf_first_; // into listed_, with an end
    std::vector<std::uint16_t> listed_;
};

} // namespace tarn
