// Where live water meets what lies outside it: rivers come in and leave, lakes and the sea keep their level,
// and a flood runs off downhill.
#pragma once

#include "world/live/sources.hpp"

namespace tarn {

/// Of the depth and the speed of its waves, the most that still water pours over a sill: (2/3)^(3/2).
inline constexpr double critical_share = 0.5443;

/// Discharge at one slope and roughness grows as this does with the depth (Manning).
double conveyance(double depth_m);

/// A face with a live cell on one side only. Fluxes count outwards.
struct Edge {
    enum class Law : std::uint8_t {
        inlet,  // a stated flux
        rating, // a flux that grows with the level inside
        level,  // to still water while that is there, and else as `rating`
    };

    glm::ivec2 place{}; // of the live cell
    int way = 0;        // into four_ways
    std::uint32_t cell = 0;
    std::uint32_t face = 0;
    int block = 0;
    Law law = Law::rating;
    LiveEdge on_land = LiveEdge::downhill;
    Texel outside{};

    float floor_m = 0;       // before any change by the game
    float baked_depth_m = 0; // over that
    float baked_flux_m2s = 0;
    float roominess = 0;         // flux for each unit of conveyance past the baked
    float spate_share_per_m = 0; // of an inlet: its flux for each m³/s that its river rises
    float crossing_m3s = 0;      // of an inlet: all that its river brings there, as baked

    float inflow_m2s = 0;

    /// This is state.
    struct Flow {
        float flux_m2s = 0;
        float usual_m2s = 0;           // its recent mean
        float outside_m = no_height_m; // the level of any still water there
    } flow{};

    [[nodiscard]] bool meets_still_water() const { return flow.outside_m != no_height_m; }
    [[nodiscard]] int axis() const { return way % 2; }
    [[nodiscard]] float outwards() const { return way < 2 ? 1.0F : -1.0F; }
};

/// Walls are left out. They are in the order of the blocks.
std::vector<Edge> find_edges(const Resident& resident, const LiveSetup& setup,
                             std::span<const RiverEnd> river_ends, const LiveGrid& grid);

/// The level of the still water beyond an edge, or `no_height_m`. `levels` may be null.
float level_outside(const Edge& edge, const LevelChanges* levels);

/// Sets an edge's flow for a step.
void pass_water(Edge& edge, StepSize step, const LiveGrid& grid);

/// Gives an edge's flow to its face.
void write_flow(const Edge& edge, LiveGrid& grid);

} // namespace tarn
