// A hydraulic solve from end to end: what it refuses, its stages, and how it says that it went.
#include "bake/flow/sections.hpp"
#include "bake/flow/settle.hpp"
#include "core/try.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tarn {
namespace {

constexpr double highest_levee_m =
    0.5; // that a carved river is given, over its planned level and the terrain

/// From the first station on the terrain to the last.
std::span<const FlowStation> on_terrain(const BakeGround& ground, std::span<const FlowStation> stations) {
    const Box bounds = ground.bounds().grown(1e-6);
    while (!stations.empty() && bounds.distance_squared(stations.front().place) > 0) {
        stations = stations.subspan(1);
    }
    while (!stations.empty() && bounds.distance_squared(stations.back().place) > 0) {
        stations = stations.first(stations.size() - 1);
    }
    return stations;
}

double corridor_cells(const RiverBed& bed) {
    const double cell_m = bed.ground.cell_m;
    const double widest_m = std::ranges::max(bed.stations, {}, &FlowStation::width_m).width_m;
    const double across_m = 2 * bed.reach_m(widest_m);
    double length_m = across_m;
    for (std::size_t at = 1; at < bed.stations.size(); ++at) {
        length_m += glm::distance(bed.stations[at - 1].place, bed.stations[at].place);
    }
    const Xz terrain_m = bed.ground.terrain.size_m();
    return std::min(length_m * across_m, terrain_m.x * terrain_m.z) / (cell_m * cell_m);
}

Error too_short(const River& river) {
    return river.source.error(
        "points",
        "cross too little of the terrain for hydraulic flow; lengthen the river or use guided flow");
}

/// Calls visit(cell, place, level_m) for the water that a solution kept.
template <class Visit>
void for_wet_cells(const RiverBed& bed, const Corridor& corridor, std::span<const HydraulicCell> kept,
                   const Visit& visit) {
    for (std::uint32_t cell = 0; cell < corridor.cells.size() && !kept.empty(); ++cell) {
        if (corridor.texel(cell) == glm::ivec2(kept.front().column, kept.front().row)) {
            if (corridor.cells[cell].kind == CellKind::open && kept.front().depth_m > 0) {
                visit(cell, bed.ground.place_of(corridor.texel(cell)), double{kept.front().level_m});
            }
            kept = kept.subspan(1);
        }
    }
}

/// Reports what held the water in that is not really there.
void find_unreal_banks(const RiverBed& bed, const Corridor& corridor, const WaterGrid& grid,
                       HydraulicSolution& solution) {
    HydraulicReport& report = solution.report;
    const auto is_alone = [&](glm::dvec2 place) {
        return !bed.desc.is_other_water || !bed.desc.is_other_water(place);
    };
    for_wet_cells(bed, corridor, solution.cells, [&](std::uint32_t cell, glm::dvec2 place, double level_m) {
        for (const std::uint32_t next : {cell - 1, cell + 1, grid.north(cell), grid.south(cell)}) {
            const double depth_m = level_m - corridor.cells[next].bed_m;
            if (corridor.cells[next].is_side &&
                depth_m > (report.cut ? report.cut->depth_m : unseen_edge_m) && is_alone(place)) {
                report.cut = {place, depth_m};
            }
        }
        const Corridor::Cell& ground = corridor.cells[cell];
        if (bed.river.carve && !ground.in_width && !report.overflows) {
            const double real_m =
                std::max(section_at(bed.stations, ground.station).level_m, bed.ground.height_at(place));
            report.overflows = ground.bed_m - ground.rock_m > real_m + highest_levee_m && is_alone(place);
        }
    });
}

Result<HydraulicSolution> solve_in_corridor(const RiverBed& bed, const Tasks& tasks) {
    tasks.report("Solving the flow", 0);
    const Backwater guess = find_backwater(bed);
    const Corridor corridor = lay_corridor(bed, guess, tasks);
    RiverWater water(bed, guess, corridor, tasks);
    if (!water.has_ends()) {
        return too_short(bed.river);
    }
    auto [mean, report] = settle(bed, corridor, water, tasks);
    report.dam = water.find_dam(mean);
    report.widenings = bed.widenings;
    report.overflows = bed.overflows;
    HydraulicSolution solution{
        gather_cells(corridor, water.grid(), mean, water.end_cells(), bed.ground.cell_m), report};
    if (solution.cells.empty()) {
        return bed.river.source.error("discharge_m3s",
                                      "is too small to wet any cell; raise it or use guided flow");
    }
    find_unreal_banks(bed, corridor, water.grid(), solution);
    return solution;
}

} // namespace

std::string HydraulicReport::text() const {
    if (cut) {
        return fmt::format(
            "hydraulic flow floods more than {} cells, and is cut off {:.2f} m deep at ({:.0f}, "
            "{:.0f}); lower its discharge, split the river, or use a larger bake.cell_m",
            most_hydraulic_cells, cut->depth_m, cut->place.x, cut->place.y);
    }
    if (dam) {
        return fmt::format(
            "hydraulic flow is dammed by a prop at ({:.0f}, {:.0f}) and backs up {:.2f} m: {:.4g} m3/s in, "
            "{:.4g} out; unless it is a weir, raise it, or use a cell under half as wide as its openings",
            dam->place.x, dam->place.y, dam->rise_m, inflow_m3s, outflow_m3s);
    }
    return fmt::format(
        "hydraulic flow {} after {} steps ({:.0f} s of flow): {:.4g} m3/s in, {:.4g} out, "
        "{:.2g} unsettled{}{}",
        converged ? "converged" : "had not converged", steps, simulated_s, inflow_m3s, outflow_m3s,
        unsettled_m3s, converged ? "" : "; shorten the river, or use a larger cell or guided flow",
        overflows ? "; it overflows its channel, which a greater width_m or depth_m would stop" : "");
}

Result<HydraulicSolution> solve_hydraulics(const BakeGround& ground, const River& river,
                                           const HydraulicDesc& desc, const Tasks& tasks) {
    RiverBed bed{ground, river, desc, on_terrain(ground, desc.stations)};
    if (bed.stations.size() < 2) {
        return too_short(river);
    }
    if (const double cells = corridor_cells(bed); cells > most_hydraulic_cells) {
        return river.source.error(
            "flow", fmt::format("is hydraulic, which needs {:.0f} cells here and may have {}; split the "
                                "river, or use a larger bake.cell_m or guided flow",
                                cells, most_hydraulic_cells));
    }
    while (true) {
        TARN_ASSIGN(HydraulicSolution solution, solve_in_corridor(bed, tasks));
        if (solution.report.overflows != bed.overflows) {
            bed.overflows = true;
            continue;
        }
        ++bed.widenings;
        if (!solution.report.cut || corridor_cells(bed) > most_hydraulic_cells) {
            return solution;
        }
    }
}

} // namespace tarn
