// Joins what every body wants at a place into one texel: one water surface over one ground.
#pragma once

#include "bake/bodies/shape.hpp"
#include "bake/rapids/plunges.hpp"
#include "world/tile.hpp"

#include <unordered_map>

namespace tarn {

class Coat;
class Currents;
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
    bool is_built = false;         // a vessel or a wall holds the water here, and not the ground
    std::uint32_t shape = no_body; // of the water that it belongs to

    /// Of the terrain at the site's place, and 0 where a bed has replaced it.
    [[nodiscard]] double slope(const BakeGround& ground, glm::dvec2 place) const;
};

/// What tiles get, beyond the bodies and their props.
struct Finishing {
    const Currents* currents = nullptr;
    std::vector<const Coat*> coats{};
    std::vector<Plunge> plunges{};
};

class Field {
public:
    /// `nearby` are the places in `shapes` of the bodies to consider. Without a dresser, this is the draft.
    Field(const BakeGround& ground, const Shapes& shapes, std::vector<std::uint32_t> nearby,
          const Dresser* dresser, Finishing finishing = {})
        : ground_(ground), shapes_(shapes), nearby_(std::move(nearby)), dresser_(dresser),
          finishing_(std::move(finishing)) {}

    /// Fills a tile from the cell `first`.
    void fill_tile(Tile& tile, glm::ivec2 first);

    Site site_at(glm::dvec2 place);

private:
    struct Claim : ShapeSample {
        std::uint16_t number = 0;
        const Body* body = nullptr;
        std::uint32_t shape = 0;
        double open_shore_m = 0; // the sea's, where this water is open to it
    };

    /// Those that count at a place. Any may be null.
    struct Chosen {
        const Claim* still = nullptr;
        const Claim* river = nullptr;
        const Claim* owner = nullptr;
    };

    /// The water that shows at a point of the lattice over which neighbours blend.
    struct Shown {
        std::uint16_t water = no_body; // on land
        double level_m = 0;
    };

    // In field.cpp.
    void gather_claims(glm::dvec2 place);
    void join_at_sea_level();
    [[nodiscard]] const Claim* nearest_of(bool rivers) const;
    [[nodiscard]] Chosen choose() const;
    [[nodiscard]] Claim merge_rivers(const Claim& nearest) const;
    [[nodiscard]] Claim merge(const Chosen& chosen) const;
    void add_current(glm::dvec2 place, const Chosen& chosen, double depth_m, Claim& water) const;

    // In field_ground.cpp.
    void shape_ground(glm::dvec2 place, const Claim& owner, Texel& texel) const;
    [[nodiscard]] BedMaterial bed_material(glm::dvec2 place, const Site& site) const;

    // In field_waters.cpp.
    void mix_waters(glm::dvec2 place, const Chosen& chosen, Texel& texel);
    [[nodiscard]] std::vector<std::uint16_t> neighbours_of(const Claim& owner) const;
    void blend_neighbours(glm::dvec2 place, const Claim& owner, Texel& texel);
    const Shown& shown_at(glm::ivec2 point, double spacing_m);

    // In field_obstacles.cpp.
    void meet_obstacles(glm::dvec2 place, Claim& water) const;

    // In field_rapids.cpp.
    void store_rapids(glm::dvec2 place, const Claim& water, Texel& texel) const;

    // In field_paint.cpp. Gives the distance to a dry area, negative inside.
    double apply_paint(glm::dvec2 place, Claim& water, Texel& texel) const;

    const BakeGround& ground_;
    const Shapes& shapes_;
    std::vector<std::uint32_t> nearby_;
    const Dresser* dresser_;
    Finishing finishing_;
    std::vector<Claim> claims_; // at the place being joined
    std::unordered_map<std::uint64_t, Shown> lattice_;
};

/// To a binary fraction, which leaves a float's low bytes empty for the compressor.
inline float rounded(double value, double steps_per_unit) {
    return static_cast<float>(std::floor(value * steps_per_unit + 0.5) / steps_per_unit);
}

inline std::uint8_t to_byte(double share) {
    return static_cast<std::uint8_t>(std::floor(255 * share + 0.5));
}

/// For the shore distance: true near something that stands in the water, and growing without bound at
/// `reach_m`, so that it leaves no step.
inline double fading_distance(double distance_m, double reach_m) {
    const double out = std::max(2 * distance_m / reach_m - 1, 0.0);
    return out < 1 ? distance_m / (1 - out * out) : HUGE_VAL;
}

/// A lookup blends shares between texels, and takes their waters from one of them. So a texel of one water
/// names no other, and gets the share that its water has in a mixed texel beside it.
void match_shares(Tile& tile);

} // namespace tarn
