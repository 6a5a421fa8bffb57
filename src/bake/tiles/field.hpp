// Joins what every body wants at a place into one texel: one water surface over one ground.
#pragma once

#include "bake/bodies/shape.hpp"
#include "world/tile.hpp"

namespace tarn {

class Dresser;

/// A texel, and what else the dressing asks of a place.
struct Site {
    Texel texel{};
    BodyKind kind = BodyKind::lake;
    double speed_mps = 0; // the mean of the river beside it
    double width_m = 0;
    glm::dvec2 heading{1, 0};
    double gorge = 0;
    bool on_carved_bed = false;

    /// Of the terrain at the site's place, and 0 where a bed has replaced it.
    [[nodiscard]] double slope(const BakeGround& ground, glm::dvec2 place) const;
};

class Field {
public:
    /// `nearby` are the places in `shapes` of the bodies to consider. Without a dresser, this is the draft.
    Field(const BakeGround& ground, const Shapes& shapes, std::vector<std::uint32_t> nearby,
          const Dresser* dresser)
        : ground_(ground), shapes_(shapes), nearby_(std::move(nearby)), dresser_(dresser) {}

    /// Fills a tile from the cell `first`.
    void fill_tile(Tile& tile, glm::ivec2 first);

    Site site_at(glm::dvec2 place);

private:
    struct Claim : ShapeSample {
        std::uint16_t number = 0;
        const Body* body = nullptr;
        double open_shore_m = 0; // the sea's, where this water is open to it
    };

    void gather_claims(glm::dvec2 place);
    void join_at_sea_level();
    [[nodiscard]] const Claim* nearest_of(bool rivers) const;
    [[nodiscard]] Claim merge_rivers(const Claim& nearest) const;
    void mix_waters(const Claim* still, const Claim* river, Texel& texel) const;
    void shape_ground(glm::dvec2 place, const Claim& owner, Texel& texel) const;
    void meet_obstacles(glm::dvec2 place, Claim& water) const;

    const BakeGround& ground_;
    const Shapes& shapes_;
    std::vector<std::uint32_t> nearby_;
    const Dresser* dresser_;
    std::vector<Claim> claims_; // at the place being joined
};

} // namespace tarn
