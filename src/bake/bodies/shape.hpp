// A body of water as the bake sees it: something that can say what it wants at any place.
#pragma once

#include "bake/bodies/segments.hpp"
#include "bake/jobs/cache.hpp"
#include "world/file/format.hpp"

#include <tarn/bake.hpp>
#include <tarn/query.hpp>
#include <tarn/scene.hpp>
#include <tarn/world.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>

namespace tarn {

struct BakeGround {
    const Terrain& terrain;
    double cell_m = 1;
    Wind wind{};
    double height_step_m = 0; // to which the terrain's heights were rounded, if they were
    std::span<const PlacedGate> gates{};

    [[nodiscard]] double height_at(glm::dvec2 place) const { return terrain.height_at(to_api(place)); }
    [[nodiscard]] glm::dvec2 place_of(glm::ivec2 cell) const {
        return to_glm(terrain.origin_m) + glm::dvec2(cell) * cell_m;
    }
    [[nodiscard]] Box bounds() const { return extent_of(terrain); }

    /// How far from a shore the ground may be reshaped.
    [[nodiscard]] double bank_reach_m() const { return std::max(24.0, 4 * cell_m); }

    /// How far from a shore a body is sampled: past its banks, and two cells of the overview at the least.
    [[nodiscard]] double sample_reach_m() const { return std::max(bank_reach_m(), 16 * cell_m); }

    /// How far off the terrain the sea bed takes to sink to that of the open sea.
    [[nodiscard]] double sea_margin_m() const { return std::min(1024.0, 2048 * cell_m); }

    /// How much of the reshaping holds this far from a shore, from 1 to 0.
    [[nodiscard]] double bank_strength(double inland_m, double most_m = HUGE_VAL) const {
        return inland_m <= 0
                   ? 1
                   : 1 - glm::smoothstep(0.35, 1.0, inland_m / std::clamp(most_m, 1e-9, bank_reach_m()));
    }
};

inline constexpr double edge_cells = 1.5; // a texel this near the shore may share a cell with it
inline constexpr double unseen_edge_m = 0.1;
inline constexpr double bank_height_m = 0.3;   // the least that a bank rises above its water
inline constexpr double lake_edge_slope = 0.2; // of the shelf inside a dam
inline constexpr double unseen_step_m = 0.01;  // between stated levels that are one
inline constexpr double same_level_m = 0.25;   // waters this near in level are one surface

/// How far above its water a cut bank may stand. It steepens away from the shore.
inline double bank_cut_m(double inland_m, double steepness = 1) {
    return bank_height_m * inland_m / (inland_m + 1) + steepness * inland_m * (0.08 + 0.03 * inland_m);
}

/// How far inland a bank that holds a tide reaches its height.
inline double tide_bank_m(double tide_m) {
    constexpr double gentlest = 0.35;
    constexpr double widest_m = 5;
    return std::min(tide_m / gentlest, widest_m);
}

/// How far inland a made bank starts to fall away again.
inline double bank_crest_m(double cell_m, double tide_m) {
    return 2 + 2 * cell_m + tide_bank_m(tide_m);
}

/// How far above its water a made bank stands, at the least. It falls away behind its crest.
inline double made_bank_m(double inland_m, double cell_m, double tide_m) {
    constexpr double back_slope = 0.3;
    return bank_cut_m(inland_m, 0) +
           (tide_m > 0 ? tide_m * std::min(inland_m / tide_bank_m(tide_m), 1.0) : 0) -
           back_slope * std::max(inland_m - bank_crest_m(cell_m, tide_m), 0.0);
}

/// An upright side. Texels can hold only a ramp one cell wide.
struct Wall {
    double foot_m = 0; // the shore distance at which the bed starts to rise
    double depth_m = 0;
};

struct ShapeSample {
    double shore_m = 0; // positive inside
    double level_m = 0;
    std::optional<double> carved_depth_m{}; // 0 on the bank; empty where the ground is to be left alone
    std::optional<double> vessel_depth_m{}; // of water that something other than the ground holds
    std::optional<double> made_ground_m{};  // in place of the terrain's: a bed or a dike that the sea lacks
    std::optional<std::uint16_t> part{};    // of a lake in several parts, the body that it is here
    double fetch_m = 1;
    double edge_slope = 0;    // of the carved bed where it meets the shore
    double bank_m = HUGE_VAL; // the ground may be reshaped no further inland
    std::optional<Wall> wall{};
    double tide_m = 0; // that a carved bank must hold
    double barred_m =
        0; // ground here that is less than this above the level stays dry, although the water rises

    // Of a river:
    glm::dvec2 flow_mps{};
    glm::dvec2 heading{1, 0};
    double width_m = 0;
    double mean_speed_mps = 0;          // of the section
    double white_water = 0;             // 0 to 1
    glm::dvec2 standing_m{};            // see standing_waves.glsl
    double churn = 0;                   // see heave.glsl
    double lace = 0;                    // 0 to 1: the old foam that comes by
    double gorge = 0;                   // 0 to 1: how sheer and rocky its banks are
    double plume = 1;                   // how much of its colour is left, in the water that it ends in
    std::optional<std::size_t> joins{}; // the river that it ends in, among the bodies
    double own_flow = 1;                // the share of its current that it keeps, in still water
    bool level_is_stated = false;
    bool near_crossing = false; // where it passes over other water
};

/// Rocks are strewn over a draft of the water, and the final current then goes around them.
enum class Pass : std::uint8_t { draft, final };

class Shape {
public:
    virtual ~Shape() = default;

    /// Empty on land further from the shore than BakeGround::sample_reach_m.
    [[nodiscard]] virtual std::optional<ShapeSample> sample(glm::dvec2 place) const = 0;
    [[nodiscard]] virtual std::optional<ShapeSample> draft(glm::dvec2 place) const { return sample(place); }

    /// Past that reach, where its water may come when it rises.
    [[nodiscard]] virtual std::optional<ShapeSample> ashore(glm::dvec2 /*place*/) const { return {}; }

    /// Names boxes that together hold everything that needs the bake's full resolution.
    virtual void detailed_parts(const std::function<void(const Box&)>& name) const = 0;

    /// A box around any water that the detailed parts leave out.
    [[nodiscard]] virtual Box open_water() const { return {}; }

    /// Adds all that its samples in `box` depend on, except for what `sources_of` holds.
    virtual void describe(const Box& box, Digest& digest) const = 0;

    /// A box around the ground and the rocks that its samples in `box` depend on.
    [[nodiscard]] virtual Box sources_of(const Box& box) const { return box; }

    /// Of still water.
    virtual void set_level(double level_m) { body.lowest_level_m = body.highest_level_m = level_m; }

    Body body;
    std::vector<std::size_t> other_parts; // the bodies that it answers for too
};

using Shapes = std::vector<std::unique_ptr<Shape>>;

/// Finds the shapes that reach a box.
class ShapeIndex {
public:
    ShapeIndex() = default;
    ShapeIndex(const BakeGround& ground, const Shapes& shapes);

    [[nodiscard]] std::vector<std::uint32_t> reaching(const Box& box) const { return boxes_.meeting(box); }

private:
    Segments boxes_;
};

/// Adds the terrain's heights around a box.
void describe_terrain(const Terrain& terrain, const Box& box, Digest& digest);

/// Claims no tile. It stands for a layer, or for a part of a lake that another part answers for.
std::unique_ptr<Shape> make_placeholder(Body body);

/// Lakes that touch at one level are one water, which the shape of one of them, their lead, stands for.
struct Lakes {
    Shapes shapes{};
    std::vector<BakeNote> notes{};
};

/// `sea` may be null.
Lakes make_lakes(const BakeGround& ground, std::span<const Lake> lakes, const Shape* sea, const Cache& cache,
                 const Tasks& tasks);

struct SeaExtent;
std::unique_ptr<Shape> make_sea(const BakeGround& ground, const Ocean& ocean, SeaExtent extent);
double open_sea_depth_m(const Ocean& ocean, const SeaExtent& extent);

struct Surfaces {
    Shapes shapes{};
    std::vector<std::optional<LayerEntry>>
        layers{};              // those that tiles, with one water over one ground, cannot hold
    std::vector<Fall> falls{}; // their bodies count the surfaces
    std::vector<BakeNote> notes{};
};

/// `others` are all the rest of the water.
Surfaces make_surfaces(const BakeGround& ground, std::span<const Surface> surfaces, const Shapes& others,
                       const Tasks& tasks);

} // namespace tarn
