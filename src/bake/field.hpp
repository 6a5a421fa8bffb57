// Joins what every body wants at a place into one texel: one water surface over one ground.
#pragma once

#include "bake/shape.hpp"
#include "world/tile.hpp"

namespace tarn {

class Field {
public:
    /// `nearby` are the places in `shapes` of the bodies to consider.
    Field(const BakeGround& ground, std::span<const std::unique_ptr<Shape>> shapes,
          std::span<const std::uint16_t> nearby)
        : ground_(ground), shapes_(shapes), nearby_(nearby) {}

    /// Fills a tile whose texels lie `step` cells apart, from the cell `first`.
    void fill(Tile& tile, glm::ivec2 first, int step);

private:
    struct Claim : ShapeSample {
        std::uint16_t number = 0;
        const Body* body = nullptr;
    };

    Texel texel_at(glm::dvec2 place);
    [[nodiscard]] const Claim* nearest_of(bool rivers) const;
    void shape_ground(glm::dvec2 place, const Claim& owner, Texel& texel) const;

    const BakeGround& ground_;
    std::span<const std::unique_ptr<Shape>> shapes_;
    std::span<const std::uint16_t> nearby_;
    std::vector<Claim> claims_; // at the place being joined
};

} // namespace tarn
