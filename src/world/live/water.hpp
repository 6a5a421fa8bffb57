// Live water as time passes. What it comes to depends only on the steps at which things were done to it.
#pragma once

#include "world/live/edges.hpp"
#include "world/live/sluices.hpp"
#include "world/live/sources.hpp"
#include "world/live/survey.hpp"

namespace tarn {

/// A block that has settled is not stepped. Its faces keep their fluxes, and what those and its sources bring
/// is added when it wakes, so no water is made or lost.
struct BlockClock {
    static constexpr std::int64_t never = INT64_MAX;

    std::int64_t restless_until = 0; // a step
    std::int64_t alarm = never;      // the step by which that would show
    double slept_s = 0;
    float signal_mps = 0;
    float head_m = no_height_m; // the water's, when this was last stepped
    std::uint64_t is_awake = 0;
};

class LiveWater {
public:
    /// `cells` has its floor and its water. Everything is asleep.
    LiveWater(const Resident& resident, LiveSetup wanted, LiveGrid cells, std::int64_t first_step);

    /// Wakes what is wet or fed. `levels` is null while all are as baked, and so may `earlier` be.
    void begin(const LevelChanges* levels, const LiveWater* earlier);

    /// Goes on from clocks and edges that were loaded.
    void resume();

    /// Takes the levels of the lakes and the sea outside, for the next step.
    void follow_levels(const std::shared_ptr<const LevelChanges>& levels);

    /// With `keeps_before`, `step_before` is then the water as it was.
    void take_step(bool keeps_before, const Tasks& tasks);

    // Each brings blocks and their neighbours up to date, and keeps them awake for a while. It comes before
    // any change to them.
    void stir(int block);
    void stir(const CellBox& box);
    void stir_gate(const GateSetup& gate);
    void stir_river(std::uint16_t body);

    // These come after a change to the setup, or to the floor.
    void renew_sluices();
    void renew_sources();
    void survey(const CellBox& box);

    [[nodiscard]] bool is_awake(int block) const { return clocks[block].is_awake != 0; }
    [[nodiscard]] std::span<const Sluice> sluices() const { return sluices_; }

    /// Those that have been awake since the last call.
    std::vector<int> take_touched();

    /// With what sleeping blocks are owed.
    [[nodiscard]] double volume_m3() const;

    LiveSetup setup;
    LiveGrid grid;
    std::vector<RiverEnd> river_ends;
    std::vector<Edge> edges;
    std::vector<BlockClock> clocks;
    std::int64_t step = 0;
    float head_m = no_height_m; // the highest that any water has stood, which bounds its speed

private:
    /// Blocks that are stepped by one thread.
    struct Job {
        std::span<const int> blocks;
        std::vector<std::uint32_t> runs;
        bool has_white = false; // or else there is none to carry
    };

    // In water.cpp.
    void follow_ramps();
    void take_part_step(StepSize size, const Tasks& tasks);
    [[nodiscard]] bool is_near_white(int block) const;
    void hold_sleeping_faces(int block);
    void note_survey(int block, const BlockSurvey& found);
    void add_sources(int block, float seconds);
    void list_jobs();

    // In rest.cpp.
    void wake(int block);
    void ring_alarms();
    void judge();
    [[nodiscard]] bool has_changed(const LiveBlock& block) const;
    void stop_if_still(int block);
    void touch(int block);
    void fall_asleep(int block);
    using BlockCells = std::array<float, std::size_t{LiveBlock::side} * LiveBlock::side>; // by rows
    [[nodiscard]] BlockCells rises_mps(int block) const;

    std::vector<Sluice> sluices_; // as the setup's gates
    Sources sources_;
    std::optional<std::shared_ptr<const LevelChanges>> levels_; // that the edges have
    double time_s_ = 0;                                         // within a step too
    std::int64_t next_alarm_ = 0;                               // no later than the first
    std::vector<int> awake_;                                    // ascending once the jobs are listed
    std::vector<int> listed_;                                   // what the jobs view
    std::vector<Job> jobs_;
    std::vector<BlockSurvey> surveys_;
    std::vector<bool> is_touched_;
    std::vector<int> touched_;
};

} // namespace tarn
