#include "bake/flow/river_water.hpp"

#include "bake/flow/sections.hpp"

namespace tarn {
namespace {

constexpr double courant_number = 0.8;   // the scheme is stable up to 0.89 in still water
constexpr double least_dam_rise_m = 0.1; // less is a step among stones

} // namespace

RiverWater::RiverWater(const RiverBed& bed, const Backwater& guess, const Corridor& corridor,
                       const Tasks& tasks)
    : bed_(bed), guess_(guess), corridor_(corridor), tasks_(tasks), grid_(corridor.links),
      pushed_(corridor.links.size()), resting_(corridor.links.size()) {
    grid_.keep_sums();
    std::ranges::fill(grid_.beds, RunBed{static_cast<float>(bed.river.manning_n)});
    flood();
    open_faces();
    share_inflow();
    place_tributaries();
    begin();
}

std::vector<std::uint32_t> RiverWater::end_cells() const {
    std::vector<std::uint32_t> cells;
    for (const auto* gates : {&inlets_, &outlets_}) {
        std::ranges::transform(*gates, std::back_inserter(cells), &Gate::cell);
    }
    return cells;
}

/// The cells that water at the guessed level reaches from the inlets.
std::vector<bool> RiverWater::reached(bool through_props) const {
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
std::optional<HydraulicReport::Dam> RiverWater::find_dam(const MeanWater& water) const {
    if (!bed_.desc.with_props) {
        return std::nullopt;
    }
    const auto furthest = [&](const std::vector<bool>& wet) {
        std::uint32_t last = inlets_.front().cell;
        for (std::uint32_t cell = 0; cell < cell_count(); ++cell) {
            last = wet[cell] && corridor_.cells[cell].station > corridor_.cells[last].station ? cell : last;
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
void RiverWater::flood() {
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

void RiverWater::open_faces() {
    for (std::uint32_t cell = run_cells; cell + run_cells < cell_count(); ++cell) {
        if (kind(cell) == CellKind::outlet) {
            const FlowStation& end = bed_.stations.back();
            const glm::dvec2 place = bed_.ground.bounds().low + glm::dvec2(corridor_.texel(cell)) * cell_m();
            const double level_m =
                guess_.outflow_level_m - guess_.outflow_slope * glm::dot(place - end.place, end.heading);
            grid_.depth_m[cell] = static_cast<float>(std::max(level_m - corridor_.cells[cell].bed_m, 0.0));
            tailwater_.push_back({cell, grid_.depth_m[cell]});
        }
        open_face(0, cell);
        open_face(1, cell);
    }
}

void RiverWater::open_face(int axis, std::uint32_t cell) {
    const std::uint32_t next = grid_.across(axis, cell);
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
void RiverWater::share_inflow() {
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
void RiverWater::place_tributaries() {
    std::vector<CellValue> by_station;
    for (std::uint32_t cell = 0; cell < cell_count(); ++cell) {
        if (kind(cell) == CellKind::open && corridor_.cells[cell].in_width && grid_.depth_m[cell] > 0) {
            by_station.push_back({cell, corridor_.cells[cell].station});
        }
    }
    std::ranges::sort(by_station, {}, [](const CellValue& wet) { return std::pair(wet.value, wet.cell); });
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
        const std::size_t first = std::min(middle - std::min(middle, count / 2), by_station.size() - count);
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

void RiverWater::begin() {
    for (std::uint32_t run = 2; run + 1 < grid_.links.size(); ++run) {
        moved_runs_.push_back(run);
    }
    for (const Gate& gate : inlets_) {
        pushed_[gate.face / run_cells] = pushed_[gate.cell / run_cells] = true;
    }
    survey_water(grid_, moved_runs_, tasks_);
    list_runs(true);
}

/// Only runs that have a face beside water are stepped. One that has been stays so, unless it rests.
void RiverWater::list_runs(bool changed) {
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
    held_faces_ = {};
    for (std::uint32_t run = 2; run + 1 < grid_.links.size(); ++run) {
        // A run holds its east and south faces, which carry on between it and a run that does not rest.
        if (pushed_[run] && !(resting_[run] && resting_[run + 1] && resting_[grid_.links[run].south])) {
            pushed_runs_.push_back(run);
            hold_resting_faces(run);
        }
        if (!resting_[run] && (pushed_[run] || pushed_[run - 1] || pushed_[grid_.links[run].north])) {
            moved_runs_.push_back(run);
        }
    }
}

void RiverWater::hold_resting_faces(std::uint32_t run) {
    for (std::uint32_t cell = run * run_cells; resting_[run] && cell < (run + 1) * run_cells; ++cell) {
        for (const int axis : {0, 1}) {
            if (resting_[grid_.across(axis, cell) / run_cells]) {
                held_faces_[axis].push_back(cell);
            }
        }
    }
}

void RiverWater::step(StepSize size) {
    push_water(grid_, pushed_runs_, size, tasks_);
    for (const int axis : {0, 1}) {
        for (const std::uint32_t face : held_faces_[axis]) { // the step swapped the old value into `next`
            grid_.speed_mps[axis][face] = grid_.next_speed_mps[axis][face];
            grid_.flux_m2s[axis][face] = grid_.next_flux_m2s[axis][face];
        }
    }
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
        if (!resting_[spring.cell / run_cells]) {
            grid_.depth_error_m[spring.cell] += spring.value * size.seconds;
        }
    }
    move_water(grid_, moved_runs_, size, tasks_);
    for (const CellValue& held : tailwater_) {
        grid_.depth_m[held.cell] = held.value;
        grid_.lead_m[held.cell] = 0;
    }
}

double RiverWater::advance(std::int64_t surveys) {
    double seconds = 0;
    for (std::int64_t survey = 0; survey < surveys; ++survey) {
        float fastest_mps = 1;
        for (const std::uint32_t run : moved_runs_) {
            fastest_mps = std::max(fastest_mps, grid_.fastest_mps[run]);
        }
        const StepSize size{static_cast<float>(courant_number * cell_m() / fastest_mps),
                            static_cast<float>(cell_m())};
        for (int count = 0; count < steps_a_survey; ++count) {
            step(size);
        }
        seconds += steps_a_survey * double{size.seconds};
        cell_steps_ += static_cast<double>(pushed_runs_.size()) * run_cells * steps_a_survey;
        survey_water(grid_, moved_runs_, tasks_);
        list_runs(false);
    }
    return seconds;
}

void RiverWater::wake_all_but(const std::vector<bool>& runs) {
    for (std::size_t run = 0; run < runs.size(); ++run) {
        resting_[run] = resting_[run] && runs[run];
    }
    list_runs(true);
}

void RiverWater::rest(const std::vector<bool>& runs, const MeanWater& mean) {
    const auto copy = [](const CellValues& from, CellValues& to, std::size_t run) {
        std::copy_n(&from[run * run_cells], run_cells, &to[run * run_cells]);
    };
    resting_ = runs;
    for (const std::uint32_t run : moved_runs_) {
        if (resting_[run]) {
            copy(mean.depth_m, grid_.depth_m, run);
            std::fill_n(&grid_.lead_m[std::size_t{run} * run_cells], run_cells, 0.0F);
        }
    }
    for (const std::uint32_t run : pushed_runs_) { // each step swaps the two, even where it writes neither
        for (const int axis : {0, 1}) {
            copy(grid_.speed_mps[axis], grid_.next_speed_mps[axis], run);
            copy(grid_.flux_m2s[axis], grid_.next_flux_m2s[axis], run);
        }
    }
    list_runs(true);
}

} // namespace tarn
