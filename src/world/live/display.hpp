// Keeps the tiles that show live water, and makes anew only those that have changed.
#pragma once

#include "world/live/texels.hpp"

namespace tarn {

class LiveDisplay {
public:
    LiveDisplay(const Resident& resident, const LiveWater& live);

    /// After a change to the ground in `box`.
    void note_ground(const LiveLayout& layout, const CellBox& box);

    /// `last_revision` counts the tiles of one world.
    const LiveShown& show(LiveWater& live, double time_s, const std::shared_ptr<const LevelChanges>& levels,
                          std::uint64_t& last_revision, const Tasks& tasks);

private:
    struct Square {
        std::shared_ptr<const LiveTile> water{}, ground{};
        bool is_stale = true;
        bool has_stale_ground = true;
    };

    void mark(const LiveLayout& layout, const CellBox& cells, bool Square::* flag);
    void mark_changes(LiveWater& live, const std::shared_ptr<const LevelChanges>& levels);
    void show_ground(const LiveGrid& grid);
    void show_gates(const LiveWater& live, double time_s);

    Backdrop backdrop_;
    std::vector<Square> squares_; // as the layout's
    LiveShown shown_;
    bool has_stale_ = true;
    bool has_stale_ground_ = true;
    std::int64_t second_ = 0;
    std::shared_ptr<const LevelChanges> levels_;
};

} // namespace tarn
