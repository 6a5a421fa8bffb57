#include "world/live/water.hpp"

#include "world/live/floor.hpp"

#include <algorithm>
#include <cmath>

namespace tarn {
namespace {

constexpr double courant_number = 0.8;
// That water may move in a step. Two faces then take less than a cell holds, and the survey's signal keeps
// any speed a little under it.
constexpr float most_cells = 0.45F;
constexpr std::size_t blocks_a_job = most_surveyed_blocks;
constexpr std::size_t fewest_shared_jobs = 4; // fewer take less time than handing them to threads

// A block whose depths move faster, and by more than rounding, wakes its neighbours at once.
constexpr float stirring_mps = 2e-3F;
constexpr float stirring_m = 2e-5F;

} // namespace

LiveWater::LiveWater(const Resident& resident, LiveSetup wanted, LiveGrid cells, std::int64_t first_step)
    : setup(std::move(wanted)), grid(std::move(cells)), river_ends(find_river_ends(resident, grid)),
      edges(find_edges(resident, setup, river_ends, grid)), clocks(grid.layout.blocks.size()),
      step(first_step), time_s_(time_of_step(step)), surveys_(clocks.size()), is_touched_(clocks.size()) {
    renew_sluices();
    renew_sources();
}

void LiveWater::begin(const LevelChanges* levels, const LiveWater* earlier) {
    const auto by_place = [](const Edge& edge) {
        const glm::ivec2 block = edge.place / LiveBlock::side;
        return std::tuple(block.y, block.x, edge.place.y, edge.place.x, edge.way);
    };
    for (Edge& edge : edges) {
        const std::span<const Edge> known =
            earlier != nullptr ? std::span(earlier->edges) : std::span<const Edge>();
        if (const auto same = std::ranges::equal_range(known, by_place(edge), {}, by_place); !same.empty()) {
            edge.flow = same.front().flow;
        }
        edge.flow.outside_m = level_outside(edge, levels);
        write_flow(edge, grid);
    }
    head_m = earlier != nullptr ? earlier->head_m : no_height_m;
    for (int block = 0; block < std::ssize(clocks); ++block) {
        clocks[block].slept_s = time_s_;
        grid.remember(grid.layout.blocks[block], grid.step_before);
        grid.remember(grid.layout.blocks[block], grid.last_judged);
    }
    for (int block = 0; block < std::ssize(clocks); ++block) {
        bool is_wet = false;
        grid.layout.blocks[block].for_each([&](std::uint32_t cell, glm::ivec2) {
            if (grid.water.depth_m[cell] > 0) {
                const glm::dvec2 speed_mps(grid.water.speed_mps[0][cell], grid.water.speed_mps[1][cell]);
                const double climb_m =
                    earlier != nullptr ? 0 : glm::dot(speed_mps, speed_mps) / (2 * gravity_mps2);
                head_m = std::max(head_m, static_cast<float>(grid.level_m(cell) + climb_m));
                is_wet = true;
            }
        });
        if (is_wet || sources_.has_any(block)) {
            stir(block);
        }
    }
    for (const Edge& edge : edges) {
        if (edge.meets_still_water() || edge.inflow_m2s != 0) {
            stir(edge.block);
        }
    }
    survey(grid.layout.bounds);
}

void LiveWater::resume() {
    grid.water.next_speed_mps = grid.water.speed_mps;
    grid.water.next_flux_m2s = grid.water.flux_m2s;
    for (int block = 0; block < std::ssize(clocks); ++block) {
        if (is_awake(block)) {
            awake_.push_back(block);
        }
    }
}

void LiveWater::renew_sluices() {
    sluices_.clear();
    for (const GateSetup& gate : setup.gates) {
        sluices_.emplace_back(gate, setup.gates, grid, time_s_);
    }
}

void LiveWater::renew_sources() {
    sources_ = Sources(setup, river_ends, time_s_, grid);
    for (Edge& edge : edges) {
        if (edge.law == Edge::Law::inlet) {
            const double more_m2s = edge.spate_share_per_m * setup.more_m3s(edge.outside.body, time_s_);
            edge.inflow_m2s = static_cast<float>(
                std::max(more_m2s - edge.baked_flux_m2s, std::min<double>(-edge.baked_flux_m2s, 0)));
        }
    }
}

void LiveWater::stir_gate(const GateSetup& gate) {
    for (const CutFace& face : grid.layout.faces_along(gate.points)) {
        stir(grid.layout.block_at(face.cell));
    }
}

void LiveWater::stir_river(std::uint16_t body) {
    for (const Edge& edge : edges) {
        if (edge.law == Edge::Law::inlet && edge.outside.body == body) {
            stir(edge.block);
        }
    }
    for (const RiverEnd& end : river_ends) {
        for (std::size_t at = 0; at < end.cells.size() && end.body == body; ++at) {
            stir(end.cells[at].block);
        }
    }
}

void LiveWater::survey(const CellBox& box) {
    for_blocks_in(grid.layout, box, [&](int block) {
        survey_blocks({&block, 1}, static_cast<float>(time_s_), 0, grid.white, grid, surveys_);
        note_survey(block, surveys_[block]);
        grid.remember(grid.layout.blocks[block], grid.step_before);
    });
}

void LiveWater::note_survey(int block, const BlockSurvey& found) {
    head_m = std::max(head_m, found.highest_m);
    clocks[block].signal_mps = found.signal_mps;
    clocks[block].head_m = head_m;
}

/// Brings gates and rivers to the step that has just begun.
void LiveWater::follow_ramps() {
    for (std::size_t at = 0; at < sluices_.size(); ++at) {
        if (const double open = setup.gates[at].open.at(time_s_); open != sluices_[at].open) {
            for (const Sluice::Face& face : sluices_[at].faces) {
                stir(face.blocks[0]);
            }
            sluices_[at].open = open;
        }
    }
    bool has_spate = false;
    for (const Spate& spate : setup.spates) {
        if (spate.more_m3s.at(time_s_) != spate.more_m3s.at(time_of_step(step - 1))) {
            stir_river(spate.body);
            has_spate = true;
        }
    }
    if (has_spate) {
        renew_sources();
    }
}

void LiveWater::follow_levels(const std::shared_ptr<const LevelChanges>& levels) {
    if (levels_ && *levels_ == levels) {
        return;
    }
    levels_ = levels;
    for (Edge& edge : edges) {
        if (const float level_m = level_outside(edge, levels.get()); level_m != edge.flow.outside_m) {
            stir(edge.block);
            edge.flow.outside_m = level_m;
        }
    }
}

void LiveWater::take_step(bool keeps_before, const Tasks& tasks) {
    for (std::size_t at = 0; at < awake_.size() && keeps_before; ++at) {
        grid.remember(grid.layout.blocks[awake_[at]], grid.step_before);
    }
    const double cell_m = grid.layout.frame.cell_m;
    const double end_s = time_of_step(step + 1);
    for (double left_s = 1.0 / live_steps_a_second; left_s > 0 && !awake_.empty();) {
        float signal_mps = 0;
        for (const int block : awake_) {
            signal_mps = std::max(signal_mps, clocks[block].signal_mps);
        }
        const double parts = std::ceil(left_s * signal_mps / (courant_number * cell_m));
        const double part_s = parts > 1 ? left_s / parts : left_s;
        left_s -= part_s;
        time_s_ = end_s - left_s;
        take_part_step({static_cast<float>(part_s), static_cast<float>(cell_m), most_cells, head_m}, tasks);
    }
    time_s_ = end_s;
    if (++step % live_steps_a_second == 0) {
        judge();
    }
    ring_alarms();
    follow_ramps();
}

void LiveWater::take_part_step(StepSize size, const Tasks& tasks) {
    list_jobs();
    const Tasks alone;
    const Tasks& threads = jobs_.size() < fewest_shared_jobs ? alone : tasks;
    threads.run(jobs_.size(), [&](std::size_t job) {
        push_runs(grid.water, jobs_[job].runs, size);
        jobs_[job].has_white =
            std::ranges::any_of(jobs_[job].blocks, [&](int block) { return is_near_white(block); });
        if (jobs_[job].has_white) {
            carry_white(jobs_[job].runs, size, grid);
        }
        for (const int block : jobs_[job].blocks) {
            hold_sleeping_faces(block);
        }
    });
    grid.water.swap_faces();
    for (const Sluice& sluice : sluices_) {
        for (std::size_t at = 0; at < sluice.faces.size() && sluice.open < 1; ++at) {
            if (const Sluice::Face& face = sluice.faces[at];
                is_awake(face.blocks[0]) && is_awake(face.blocks[1])) {
                sluice.hold_back(face, grid);
            }
        }
    }
    for (Edge& edge : edges) {
        if (is_awake(edge.block)) {
            pass_water(edge, size, grid);
            write_flow(edge, grid);
        }
    }
    threads.run(jobs_.size(), [&](std::size_t job) {
        for (const int block : jobs_[job].blocks) {
            add_sources(block, size.seconds);
        }
        move_runs(grid.water, jobs_[job].runs, size);
        for (const int block : jobs_[job].blocks) {
            grid.clear_outside(grid.layout.blocks[block]);
        }
        survey_blocks(jobs_[job].blocks, static_cast<float>(time_s_), size.seconds,
                      jobs_[job].has_white ? grid.carried_white : grid.white, grid, surveys_);
    });
    for (const int block : listed_) {
        note_survey(block, surveys_[block]);
        if (surveys_[block].change_m > std::max(stirring_mps * size.seconds, stirring_m)) {
            stir(block);
        }
    }
}

bool LiveWater::is_near_white(int block) const {
    return std::ranges::any_of(grid.layout.blocks[block].around, [&](int near) {
        return near != LiveBlock::none && surveys_[near].may_be_white;
    });
}

/// A run holds its east and south faces, and the solver has pushed them even where the far side sleeps.
void LiveWater::hold_sleeping_faces(int block) {
    constexpr int last = LiveBlock::side - 1;
    const LiveBlock& cells = grid.layout.blocks[block];
    WaterGrid& water = grid.water;
    for (const int axis : {0, 1}) {
        if (const int beyond = cells.beside(along_axis(axis));
            beyond == LiveBlock::none || is_awake(beyond)) {
            continue;
        }
        for (int at = 0; at <= last; ++at) {
            const std::uint32_t face = axis == 0 ? cells.cell(last, at) : cells.cell(at, last);
            water.next_speed_mps[axis][face] = water.speed_mps[axis][face];
            water.next_flux_m2s[axis][face] = water.flux_m2s[axis][face];
        }
    }
}

void LiveWater::add_sources(int block, float seconds) {
    sources_.for_each(block, grid, [&](std::uint32_t cell, float rate_mps) {
        grid.water.depth_error_m[cell] += rate_mps * seconds;
    });
}

void LiveWater::list_jobs() {
    if (awake_ == listed_) {
        return;
    }
    std::ranges::sort(awake_);
    listed_ = awake_;
    jobs_.resize((listed_.size() + blocks_a_job - 1) / blocks_a_job);
    for (std::size_t first = 0; Job & job : jobs_) {
        job.blocks = std::span(listed_).subspan(first, std::min(blocks_a_job, listed_.size() - first));
        first += blocks_a_job;
        job.runs.clear();
        // In the order of memory: row by row through the blocks of a band.
        for (auto band = job.blocks.begin(); band != job.blocks.end();) {
            const auto end = std::find_if(band, job.blocks.end(), [&](int block) {
                return grid.layout.blocks[block].corner.y != grid.layout.blocks[*band].corner.y;
            });
            for (int row = 0; row < LiveBlock::side; ++row) {
                for (const int block : std::span(band, end)) {
                    if (grid.layout.blocks[block].inside[row] != 0) {
                        job.runs.push_back(grid.layout.blocks[block].run(row));
                    }
                }
            }
            band = end;
        }
    }
}

} // namespace tarn
