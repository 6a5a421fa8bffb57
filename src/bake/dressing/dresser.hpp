// Props: scattered by rules or placed by hand, and what the solid ones do to the water.
#pragma once

#include "bake/bodies/shape.hpp"
#include "bake/dressing/solid_model.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>
#include <shared_mutex>

namespace tarn {

struct Site;

/// A boulder or a log, as a capsule seen from above with an elliptic section.
struct Obstacle {
    glm::dvec2 from{};
    glm::dvec2 to{};
    double radius_m = 0;
    double middle_m = 0;    // the height of its widest part
    double rise_m = 0;      // of its top above that
    double waterline_m = 0; // its radius there; 0 unless it breaks the surface
    glm::dvec2 downstream{1, 0};
    double churn = 0; // the white water just behind it

    /// From the nearest point of its axis.
    [[nodiscard]] glm::dvec2 away(glm::dvec2 place) const {
        const glm::dvec2 run = to - from;
        if (run == glm::dvec2()) {
            return place - from;
        }
        return place - from - run * std::clamp(glm::dot(place - from, run) / glm::dot(run, run), 0.0, 1.0);
    }
};

/// The white water just behind a prop that lies `cover_m` under the surface, from 0 to 1.
inline double churn_of(double speed_mps, double cover_m) {
    constexpr double smothering_m = 0.5; // under this much water a rock no longer breaks the surface
    return glm::smoothstep(0.2, 2.0, speed_mps) * std::max(1 - cover_m / smothering_m, 0.0);
}

struct Obstacles {
    std::vector<Obstacle> capsules{};
    std::vector<StandingModel> models{}; // lowest first
};

/// What stands at a place depends on the seed, the rules and the water there, and on nothing else. Any number
/// of threads may ask, once `shapes` and `index` are complete.
class Dresser {
public:
    Dresser(const BakeGround& ground, const Dressing& dressing, const Shapes& shapes,
            const ShapeIndex& index);

    static constexpr double plot_m = 32;      // props are scattered a square at a time
    static constexpr double influence_m = 16; // of an obstacle, past its edge

    [[nodiscard]] bool has_obstacles() const { return has_obstacles_; }

    /// Call it when the water has changed, and no thread is asking.
    void forget() { plots_.clear(); }

    /// All that can influence the plot that holds `place`.
    [[nodiscard]] const Obstacles& obstacles_near(glm::dvec2 place) const;

    /// The height of a bed, raised by what props take up of the water over it. It is above `level_m` where
    /// they leave no way through.
    [[nodiscard]] double top_at(glm::dvec2 place, double bed_m, double level_m) const;

    /// The scattered props that stand in `box`, its high edges left out.
    void add_scattered(const Box& box, std::vector<Prop>& props) const;
    [[nodiscard]] Prop place(const PlacedProp& placed) const;

    /// Of scattered props: at any place, and at one. The draft's answer is quick, and rough for plants.
    [[nodiscard]] double most_per_m2() const;
    [[nodiscard]] double expected_per_m2(glm::dvec2 place, Pass pass) const;

    /// Names the boxes that placed props influence.
    void detailed_parts(const std::function<void(const Box&)>& name) const;

    /// A box around the water and ground that decide the obstacles that influence `box`, and those that
    /// stand on `bed`, which holds it.
    [[nodiscard]] Box sources_of(const Box& box, const Box& bed) const;
    void describe(const Box& box, Digest& digest) const;

private:
    struct Rule {
        ScatterRule scatter{};
        bool built_in = false;
        std::uint64_t seed = 0;

        /// Two shares of its props, which multiply. The first needs no site, and so spares most of them.
        [[nodiscard]] double thickness_at(glm::dvec2 place) const;
        [[nodiscard]] double share_at(const BakeGround& ground, glm::dvec2 place, const Site& site) const;
    };
    struct Solid {
        Prop prop{};
        std::optional<Obstacle> capsule{};
    };
    struct Plot {
        std::once_flag scattered{};
        std::vector<Solid> solids{};
        std::once_flag gathered{};
        Obstacles around{};
    };

    Plot& plot_at(glm::ivec2 corner) const;
    [[nodiscard]] const std::vector<Solid>& solids_of(glm::ivec2 plot) const;
    void scatter(glm::ivec2 plot, const Box& box, Pass pass,
                 const std::function<void(const Prop&, const Site&)>& keep) const;
    [[nodiscard]] Site site_at(glm::dvec2 place) const;
    [[nodiscard]] double reach_of(PropKind kind, std::uint16_t model, double size_m) const;
    [[nodiscard]] Obstacles gather(const Box& square) const;

    const BakeGround& ground_;
    const Dressing& dressing_;
    const Shapes& shapes_;
    const ShapeIndex& index_;
    std::vector<Rule> rules_;
    std::deque<SolidModel> models_;
    Segments placed_;              // the boxes that solid placed props influence
    double scattered_reach_m_ = 0; // of the largest solid that a rule can make
    bool has_obstacles_ = false;
    Key key_{}; // of the rules and the models

    mutable std::shared_mutex plots_lock_;
    mutable std::map<std::pair<int, int>, Plot> plots_;
};

} // namespace tarn
