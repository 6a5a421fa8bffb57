// The ground that a hydraulic river may flood, laid out as the solver stores it.
#pragma once

#include "bake/flow/flow.hpp"
#include "shallow/shallow_water.hpp"

namespace tarn {

/// The bed of one river, and the stations of it that lie on the terrain.
struct RiverBed {
    const BakeGround& ground;
    const River& river;
    const HydraulicDesc& desc;
    std::span<const FlowStation> stations;
    bool confined = false; // to the stations' widths, as guided water is
    int widenings = 0;
    bool overflows = false; // a carved bank has its real height, with the terrain behind it

    [[nodiscard]] double reach_m(double width_m) const {
        return hydraulic_reach_m(width_m, ground.cell_m, widenings);
    }

    /// Without rocks, at a place `offset_m` from the middle of `section`.
    [[nodiscard]] double bare_m(const FlowStation& section, glm::dvec2 place, double offset_m) const;

    /// Half open, so that a terrain N cells wide holds N cells of water.
    [[nodiscard]] bool covers(glm::dvec2 place) const;
};

/// A first guess at the flow, which treats each section as level and knows of no props.
struct Backwater {
    struct Section {
        double level_m = 0;
        double speed_at_1m = 0; // m/s where the water is 1 m deep
    };
    std::vector<Section> sections{};
    double outflow_level_m = 0;
    double outflow_slope = 0; // of the surface past the end

    [[nodiscard]] Section at(double station) const;
};

Backwater find_backwater(const RiverBed& bed);

enum class CellKind : std::uint8_t {
    wall,
    open,
    inlet,  // just upstream of the first station
    outlet, // just downstream of the last
    edge,   // off the terrain
};

struct Corridor {
    struct Cell {
        double bed_m = 0; // with any rock
        float rock_m = 0;
        float station = 0;
        CellKind kind = CellKind::wall;
        bool in_width = false;
        bool is_side = false; // a wall on the terrain, which only the corridor's width puts there
    };
    std::vector<glm::ivec2> run_starts{}; // column and row
    std::vector<RunLinks> links{};
    std::vector<Cell> cells{};

    [[nodiscard]] glm::ivec2 texel(std::uint32_t cell) const {
        return run_starts[cell / run_cells] + glm::ivec2(cell % run_cells, 0);
    }
};

/// Every cell within four of an open one is stored.
Corridor lay_corridor(const RiverBed& bed, const Backwater& guess, const Tasks& tasks);

struct CellValue {
    std::uint32_t cell = 0;
    float value = 0;
};

/// The water in a corridor, averaged over time.
struct MeanWater {
    CellValues depth_m{};
    WaterGrid::Faces flux_m2s{};
};

/// The water that is joined to `sources`, and a ring of dry cells around it.
std::vector<HydraulicCell> gather_cells(const Corridor& corridor, const WaterGrid& grid,
                                        const MeanWater& water, std::vector<std::uint32_t> sources,
                                        double cell_m);

} // namespace tarn
