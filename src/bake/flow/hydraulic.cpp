// Runs the shallow-water equations from a first guess until the river stops changing.
#include "bake/flow/corridor.hpp"
#include "bake/flow/sections.hpp"

#include <fmt/core.h>

namespace tarn {
namespace {

constexpr int steps_a_survey = 16;
constexpr double courant_number = 0.85;
constexpr double balance_wanted = 1e-3;   // outflow against inflow
constexpr double stillness_wanted = 3e-3; // unsettled water against inflow
constexpr double least_discharge_m3s = 1e-3;
constexpr double least_dam_rise_m = 0.1; // less is a step among stones
constexpr std::int64_t most_steps = 400'000;
constexpr double most_cell_steps = 4e10;

/// A face with an open cell on one side.
struct Gate {
    int axis = 0;
    std::uint32_t face = 0;
    std::uint32_t cell = 0; // the open one
    float inwards = 1;      // the sign of a flux that enters it
    float flux_m2s = 0;     // of an inlet
    float least_depth_m = 0;
};

struct CellValue {
    std::uint32_t cell = 0;
    float value = 0;
};

class Solver {
public:
    Solver(const RiverBed& bed, const Tasks& tasks)
        : bed_(bed), tasks_(tasks), guess_(find_backwater(bed)), corridor_(lay_corridor(bed, guess_, tasks)),
          grid_(corridor_.links), pushed_(grid_.links.size()) {
        flood();
        open_faces();
        share_inflow();
        place_tributaries();
    }

    [[nodiscard]] bool has_ends() const { return !inlets_.empty() && !outlets_.empty(); }

    HydraulicSolution run() {
        HydraulicReport report{.inflow_m3s = bed_.stations.back().discharge_m3s};
        const double scale_m3s = std::max(report.inflow_m3s, least_discharge_m3s);
        MeanWater mean{.depth_m = grid_.depth_m};
        double cell_steps = 0;
        double progress = 0;
        begin();
        while (!report.converged && report.steps < most_steps && cell_steps < most_cell_steps) {
            // Eddies may never rest, so the answer is a mean, over a time that grows until it is steady.
            const std::int64_t surveys = std::max<std::int64_t>(16, report.steps / steps_a_survey / 8);
            const double seconds = advance(surveys);
            report.steps += surveys * steps_a_survey;
            report.simulated_s += seconds;
            cell_steps += static_cast<double>(surveys * steps_a_survey * run_cells * pushed_runs_.size());
            report.unsettled_m3s = take_mean(surveys, mean) / seconds;
            report.outflow_m3s = 0;
            for (const Gate& gate : outlets_) {
                report.outflow_m3s -= gate.inwards * mean.flux_m2s[gate.axis][gate.face] * cell_m();
            }
            const double miss = std::max(std::abs(report.outflow_m3s - report.inflow_m3s) / balance_wanted,
                                         report.unsettled_m3s / stillness_wanted) /
                                scale_m3s;
            report.converged = miss <= 1;
            progress = std::max(progress, 1 / std::sqrt(std::max(miss, 1.0)));
            tasks_.report("Solving the flow", progress);
        }
        report.dam = find_dam(mean);
        std::vector<std::uint32_t> ends;
        for (const auto* gates : {&inlets_, &outlets_}) {
            std::ranges::transform(*gates, std::back_inserter(ends), &Gate::cell);
        }
        return {gather_cells(corridor_, grid_, mean, std::move(ends), cell_m()), report};
    }

private:
    [[nodiscard]] double cell_m() const { return bed_.ground.cell_m; }
    [[nodiscard]] std::uint32_t cell_count() const {
        return static_cast<std::uint32_t>(corridor_.cells.size());
    }
    [[nodiscard]] CellKind kind(std::uint32_t cell) const { return corridor_.cells[cell].kind; }

    [[nodiscard]] Backwater::Section guess_at(std::uint32_t cell) const {
        return guess_.at(corridor_.cells[cell].station);
    }

    /// The cells that water at the guessed level reaches from the inlets.
    [[nodiscard]] std::vector<bool> reached(bool through_props) const {
        std::vector<bool> wet(cell_count());
        std::vector<std::uint32_t> pending;
        std::ranges::transform(inlets_, std::back_inserter(pending), &Gate::cell);
        while (!pending.empty()) {
            const std::uint32_t cell = pending.back();
            pending.pop_back();
            const Corridor::Cell& ground = corridor_.cells[cell];
            if (ground.kind == CellKind::open && !wet[cell] &&
                guess_at(cell).level_m > ground.bed_m - (through_props ? ground.rock_m : 0)) {
                wet[cell] = true;
                pending.insert(pending.end(), {cell - 1, cell + 1, grid_.north(cell), grid_.south(cell)});
            }
        }
        return wet;
    }

    /// A dam is where the water would get further if the props were not there.
    [[nodiscard]] std::optional<HydraulicReport::Dam> find_dam(const MeanWater& water) const {
        if (!bed_.desc.with_props) {
            return std::nullopt;
        }
        const auto furthest = [&](const std::vector<bool>& wet) {
            std::uint32_t last = inlets_.front().cell;
            for (std::uint32_t cell = 0; cell < cell_count(); ++cell) {
                last =
                    wet[cell] && corridor_.cells[cell].station > corridor_.cells[last].station ? cell : last;
            }
            return last;
        };
        const std::uint32_t cell = furthest(reached(false));
        const double rise_m = corridor_.cells[cell].bed_m + water.depth_m[cell] - guess_at(cell).level_m;
        if (rise_m < least_dam_rise_m ||
            corridor_.cells[furthest(reached(true))].station < corridor_.cells[cell].station + 1) {
            return std::nullopt;
        }
        return HydraulicReport::Dam{section_at(bed_.stations, corridor_.cells[cell].station).place, rise_m};
    }

    /// Fills the river's width to the guessed level, and whatever that water reaches.
    void flood() {
        std::vector<std::uint32_t> pending;
        for (std::uint32_t cell = 0; cell < cell_count(); ++cell) {
            if (corridor_.cells[cell].in_width) {
                pending.push_back(cell);
            }
        }
        while (!pending.empty()) {
            const std::uint32_t cell = pending.back();
            pending.pop_back();
            if (kind(cell) == CellKind::open && grid_.depth_m[cell] == 0) {
                const auto depth_m = static_cast<float>(guess_at(cell).level_m - corridor_.cells[cell].bed_m);
                if (depth_m > 0) {
                    grid_.depth_m[cell] = depth_m;
                    pending.insert(pending.end(), {cell - 1, cell + 1, grid_.north(cell), grid_.south(cell)});
                }
            }
        }
    }

    void open_faces() {
        for (std::uint32_t cell = run_cells; cell + run_cells < cell_count(); ++cell) {
            if (kind(cell) == CellKind::outlet) {
                const FlowStation& end = bed_.stations.back();
                const glm::dvec2 place =
                    bed_.ground.bounds().low + glm::dvec2(corridor_.texel(cell)) * cell_m();
                const double level_m =
                    guess_.outflow_level_m - guess_.outflow_slope * glm::dot(place - end.place, end.heading);
                grid_.depth_m[cell] =
                    static_cast<float>(std::max(level_m - corridor_.cells[cell].bed_m, 0.0));
                tailwater_.push_back({cell, grid_.depth_m[cell]});
            }
            open_face(0, cell, cell + 1);
            open_face(1, cell, grid_.south(cell));
        }
    }

    void open_face(int axis, std::uint32_t cell, std::uint32_t next) {
        const bool from_open = kind(cell) == CellKind::open;
        if (!from_open && kind(next) != CellKind::open) {
            return;
        }
        const CellKind other = kind(from_open ? next : cell);
        const Gate gate{axis, cell, from_open ? cell : next, from_open ? -1.0F : 1.0F};
        if (other == CellKind::inlet) {
            inlets_.push_back(gate);
        } else if (other == CellKind::outlet) {
            outlets_.push_back(gate);
        }
        if (other == CellKind::open || other == CellKind::outlet) {
            const float depth_m = grid_.depth_m[gate.cell];
            const double heading = section_at(bed_.stations, corridor_.cells[cell].station).heading[axis];
            grid_.rise_m[axis][cell] =
                static_cast<float>(corridor_.cells[next].bed_m - corridor_.cells[cell].bed_m);
            grid_.speed_mps[axis][cell] =
                static_cast<float>(heading * guess_at(cell).speed_at_1m * manning_speed(depth_m));
            grid_.flux_m2s[axis][cell] = grid_.speed_mps[axis][cell] * depth_m;
        }
    }

    /// The discharge enters as it would in uniform flow, or at the lowest place if the guess left all dry.
    void share_inflow() {
        if (inlets_.empty()) {
            return;
        }
        const FlowStation& start = bed_.stations.front();
        double sum = 0;
        for (Gate& gate : inlets_) {
            const float depth_m = grid_.depth_m[gate.cell];
            gate.flux_m2s = static_cast<float>(depth_m * manning_speed(depth_m) *
                                               std::max(gate.inwards * start.heading[gate.axis], 0.0));
            gate.least_depth_m = depth_m / 2;
            sum += gate.flux_m2s;
        }
        if (sum == 0) {
            Gate& lowest = *std::ranges::min_element(inlets_, {}, [&](const Gate& gate) {
                return std::pair(!corridor_.cells[gate.cell].in_width, corridor_.cells[gate.cell].bed_m);
            });
            sum = lowest.flux_m2s = 1;
        }
        std::erase_if(inlets_, [](const Gate& gate) { return gate.flux_m2s == 0; });
        for (Gate& gate : inlets_) {
            const double flux_m2s = gate.flux_m2s * start.discharge_m3s / (sum * cell_m());
            const double critical_m = manning_speed(flux_m2s / std::sqrt(gravity_mps2));
            gate.flux_m2s = static_cast<float>(gate.inwards * flux_m2s);
            gate.least_depth_m = std::max({gate.least_depth_m, static_cast<float>(critical_m / 2), 1e-3F});
        }
    }

    /// Where the discharge changes, the difference wells up, or drains, over a width of the river.
    void place_tributaries() {
        std::vector<CellValue> by_station;
        for (std::uint32_t cell = 0; cell < cell_count(); ++cell) {
            if (kind(cell) == CellKind::open && corridor_.cells[cell].in_width && grid_.depth_m[cell] > 0) {
                by_station.push_back({cell, corridor_.cells[cell].station});
            }
        }
        std::ranges::sort(by_station, {},
                          [](const CellValue& wet) { return std::pair(wet.value, wet.cell); });
        std::vector<double> rates_mps(by_station.size());
        for (std::size_t at = 1; at < bed_.stations.size() && !by_station.empty(); ++at) {
            const double gain_m3s = bed_.stations[at].discharge_m3s - bed_.stations[at - 1].discharge_m3s;
            if (gain_m3s == 0) {
                continue;
            }
            const double side = std::max(bed_.stations[at].width_m / cell_m(), 2.0);
            const auto count = std::min(static_cast<std::size_t>(side * side), by_station.size());
            const std::size_t middle =
                std::ranges::lower_bound(by_station, static_cast<float>(at), {}, &CellValue::value) -
                by_station.begin();
            const std::size_t first =
                std::min(middle - std::min(middle, count / 2), by_station.size() - count);
            double volume_m3 = 0;
            for (const CellValue& wet : std::span(by_station).subspan(first, count)) {
                volume_m3 += grid_.depth_m[wet.cell] * cell_m() * cell_m();
            }
            for (std::size_t wet = first; wet < first + count; ++wet) {
                rates_mps[wet] += gain_m3s * grid_.depth_m[by_station[wet].cell] / volume_m3;
            }
        }
        for (std::size_t wet = 0; wet < by_station.size(); ++wet) {
            if (rates_mps[wet] != 0) {
                springs_.push_back({by_station[wet].cell, static_cast<float>(rates_mps[wet])});
            }
        }
    }

    void begin() {
        for (std::uint32_t run = 2; run + 1 < grid_.links.size(); ++run) {
            moved_runs_.push_back(run);
        }
        for (const Gate& gate : inlets_) {
            pushed_[gate.face / run_cells] = pushed_[gate.cell / run_cells] = true;
        }
        survey_water(grid_, moved_runs_, tasks_);
        list_runs(true);
        MeanWater unused{.depth_m = grid_.depth_m};
        take_mean(1, unused);
    }

    /// Only runs that have a face beside water are stepped. One that has been stays so.
    void list_runs(bool changed) {
        const auto wake = [&](std::uint32_t run) {
            if (run > 1 && !pushed_[run]) {
                changed = pushed_[run] = true;
            }
        };
        for (const std::uint32_t run : moved_runs_) {
            if (grid_.fastest_mps[run] > 0) {
                wake(run);
                wake(grid_.links[run].north);
                wake(grid_.depth_m[run * run_cells] > 0 ? run - 1 : run);
            }
        }
        if (!changed) {
            return;
        }
        pushed_runs_.clear();
        moved_runs_.clear();
        for (std::uint32_t run = 2; run + 1 < grid_.links.size(); ++run) {
            if (pushed_[run]) {
                pushed_runs_.push_back(run);
            }
            if (pushed_[run] || pushed_[run - 1] || pushed_[grid_.links[run].north]) {
                moved_runs_.push_back(run);
            }
        }
    }

    void step(StepSize size) {
        push_water(grid_, pushed_runs_, size, tasks_);
        for (const Gate& gate : inlets_) {
            grid_.flux_m2s[gate.axis][gate.face] = gate.flux_m2s;
            grid_.speed_mps[gate.axis][gate.face] =
                gate.flux_m2s / std::max(grid_.depth_m[gate.cell], gate.least_depth_m);
        }
        for (const Gate& gate : outlets_) { // the tailwater must not flood low ground beside the river
            if (gate.inwards * grid_.flux_m2s[gate.axis][gate.face] > 0) {
                grid_.flux_m2s[gate.axis][gate.face] = grid_.speed_mps[gate.axis][gate.face] = 0;
            }
        }
        for (const CellValue& spring : springs_) {
            grid_.depth_error_m[spring.cell] += spring.value * size.seconds;
        }
        move_water(grid_, moved_runs_, size, tasks_);
        for (const CellValue& held : tailwater_) {
            grid_.depth_m[held.cell] = held.value;
        }
    }

    /// Returns the seconds that passed.
    double advance(std::int64_t surveys) {
        double seconds = 0;
        for (std::int64_t survey = 0; survey < surveys; ++survey) {
            float fastest_mps = 1;
            for (const std::uint32_t run : moved_runs_) {
                fastest_mps = std::max(fastest_mps, grid_.fastest_mps[run]);
            }
            const StepSize size{static_cast<float>(courant_number * cell_m() / fastest_mps),
                                static_cast<float>(cell_m()), static_cast<float>(bed_.river.manning_n)};
            for (int count = 0; count < steps_a_survey; ++count) {
                step(size);
            }
            seconds += steps_a_survey * double{size.seconds};
            survey_water(grid_, moved_runs_, tasks_);
            list_runs(false);
        }
        return seconds;
    }

    /// Empties the sums into `mean`. Returns the volume by which it changed, all counted as positive.
    double take_mean(std::int64_t surveys, MeanWater& mean) {
        const auto take = [&](float& sum) { return std::exchange(sum, 0.0F) / static_cast<float>(surveys); };
        double change_m = 0;
        mean.flux_m2s[0].resize(cell_count());
        mean.flux_m2s[1].resize(cell_count());
        for (const std::uint32_t run : moved_runs_) {
            for (std::uint32_t cell = run * run_cells; cell < (run + 1) * run_cells; ++cell) {
                const float depth_m = take(grid_.depth_sum_m[cell]);
                change_m += std::abs(depth_m - std::exchange(mean.depth_m[cell], depth_m));
                mean.flux_m2s[0][cell] = take(grid_.flux_sum_m2s[0][cell]);
                mean.flux_m2s[1][cell] = take(grid_.flux_sum_m2s[1][cell]);
            }
        }
        return change_m * cell_m() * cell_m();
    }

    const RiverBed& bed_;
    const Tasks& tasks_;
    Backwater guess_;
    Corridor corridor_;
    WaterGrid grid_;
    std::vector<Gate> inlets_, outlets_;
    std::vector<CellValue> tailwater_; // depths
    std::vector<CellValue> springs_;   // m/s
    std::vector<bool> pushed_;
    std::vector<std::uint32_t> pushed_runs_, moved_runs_;
};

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
    const double across_m = 2 * hydraulic_reach_m(widest_m, cell_m);
    double length_m = across_m;
    for (std::size_t at = 1; at < bed.stations.size(); ++at) {
        length_m += glm::distance(bed.stations[at - 1].place, bed.stations[at].place);
    }
    const Xz terrain_m = bed.ground.terrain.size_m();
    return std::min(length_m * across_m, terrain_m.x * terrain_m.z) / (cell_m * cell_m);
}

} // namespace

std::string HydraulicReport::text() const {
    if (dam) {
        return fmt::format(
            "hydraulic flow is dammed by a prop at ({:.0f}, {:.0f}) and backs up {:.2f} m: {:.4g} m3/s in, "
            "{:.4g} out; unless it is a weir, raise it, or use a cell under half as wide as its openings",
            dam->place.x, dam->place.y, dam->rise_m, inflow_m3s, outflow_m3s);
    }
    return fmt::format("hydraulic flow {} after {} steps ({:.0f} s of flow): {:.4g} m3/s in, {:.4g} out, "
                       "{:.2g} unsettled{}",
                       converged ? "converged" : "had not converged", steps, simulated_s, inflow_m3s,
                       outflow_m3s, unsettled_m3s,
                       converged ? "" : "; shorten the river, or use a larger cell or guided flow");
}

Result<HydraulicSolution> solve_hydraulics(const BakeGround& ground, const River& river,
                                           const HydraulicDesc& desc, const Tasks& tasks) {
    const RiverBed bed{ground, river, desc, on_terrain(ground, desc.stations)};
    const Error too_short = river.source.error(
        "points",
        "cross too little of the terrain for hydraulic flow; lengthen the river or use guided flow");
    if (bed.stations.size() < 2) {
        return too_short;
    }
    if (const double cells = corridor_cells(bed); cells > most_hydraulic_cells) {
        return river.source.error(
            "flow", fmt::format("is hydraulic, which needs {:.0f} cells here and may have {}; split the "
                                "river, or use a larger bake.cell_m or guided flow",
                                cells, most_hydraulic_cells));
    }
    tasks.report("Solving the flow", 0);
    Solver solver(bed, tasks);
    if (!solver.has_ends()) {
        return too_short;
    }
    HydraulicSolution solution = solver.run();
    if (solution.cells.empty()) {
        return river.source.error("discharge_m3s",
                                  "is too small to wet any cell; raise it or use guided flow");
    }
    return solution;
}

} // namespace tarn
