// The ground at any point: its height, in the terrain and beyond it, and what grows on it.
#pragma once

#include "core/math.hpp"

#include <tarn/query.hpp>
#include <tarn/terrain.hpp>
#include <tarn/world.hpp>

#include <memory>
#include <optional>
#include <vector>

namespace tarn::stage {

/// The form of the land around a point.
struct Relief {
    float open_sky = 1; // share of the sky's light that the hills let through
    float hollow = 0;   // from -1 on a crest to 1 in a gully
};

/// How a point lies to the nearest water.
struct Waterside {
    float shore_m = 0; // positive in water; it stops counting 30 m inland
    float over_m = 0;  // height over its level
    bool sea = false;
    float beach = 0; // from 0 for a narrow bank, through gravel bars, to 1 for the sea's sand

    /// Under 1 on the bare bank and over 1 where plants grow. materials.glsl draws the same line.
    [[nodiscard]] float up_bank() const;
};

/// Tells whether something that was built on the carved ground still fits it.
class GroundChecksum {
public:
    [[nodiscard]] bool checked_in(std::uint64_t revision) const { return revision == revision_; }

    /// False if these differ from the samples that it was last given.
    bool holds(std::uint64_t revision, std::span<const GroundSample> samples);

private:
    std::uint64_t revision_ = 0;
    std::uint64_t digest_ = 0;
};

/// False unless one is the other, or differs only in what leaves the ground alone: hulls, wind, water types.
bool has_same_ground(const Snapshot& one, const Snapshot& other);

class Landscape {
public:
    Landscape(std::shared_ptr<const Terrain> terrain, Snapshot world, const Tasks& tasks);

    /// Takes another world on the same terrain. False, with nothing changed, if the sea or the cell differ.
    bool follow(const Snapshot& world);

    /// Counts the worlds with other ground that it has followed.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

    [[nodiscard]] const Terrain& terrain() const { return *terrain_; }
    [[nodiscard]] const Snapshot& world() const { return world_; }
    [[nodiscard]] float lowest_m() const { return lowest_m_; }
    [[nodiscard]] float highest_m() const { return highest_m_; }
    [[nodiscard]] float tree_line_m() const;
    [[nodiscard]] float snow_line_m() const;
    /// Of the trees at a height; the rest are spruces.
    [[nodiscard]] static float broadleaf_share(float height_m);

    /// How far the ground is drawn past the terrain's edge.
    [[nodiscard]] double margin_m() const { return sea_level_m_ ? 2000 : 30000; }

    /// The distance from a rectangle to the terrain; 0 where they meet.
    [[nodiscard]] double distance_outside_m(glm::dvec2 lowest, glm::dvec2 highest) const;

    /// Before carving. Past the edge, land goes on as a warped mirror image, or sinks if there is a sea.
    [[nodiscard]] float natural_height_m(glm::dvec2 point) const;
    [[nodiscard]] float height_m(glm::dvec2 point, const GroundSample& carved) const;
    [[nodiscard]] std::vector<GroundSample> carving(const std::vector<Xz>& points) const;

    [[nodiscard]] Relief relief(glm::dvec2 point) const;
    [[nodiscard]] Waterside waterside(glm::dvec2 point, float height_m, const GroundSample& carved) const;

    /// From 0 in the open to 1 under a closed canopy. `slope` is rise over run.
    [[nodiscard]] float forest(glm::dvec2 point, float height_m, float slope, const Relief& relief,
                               const GroundSample& carved) const;

private:
    /// The place in the terrain, measured from its corner, whose shape the ground has at `point`.
    [[nodiscard]] glm::dvec2 source_of(glm::dvec2 point) const;
    /// Returns the heights on its grid.
    std::vector<float> measure_relief(const Tasks& tasks);

    std::shared_ptr<const Terrain> terrain_;
    Snapshot world_;
    Snapshot baked_; // the same, at its baked levels
    std::uint64_t revision_ = 1;
    std::optional<float> sea_level_m_;
    float lowest_m_ = 0; // of the land, so never under the sea
    float highest_m_ = 0;
    glm::ivec2 relief_size_{};
    float highest_lake_m_ = 0;      // open water shows that the snow has gone there
    std::vector<glm::vec2> relief_; // open_sky and hollow, on a grid over the terrain
};

} // namespace tarn::stage
